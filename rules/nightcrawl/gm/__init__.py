"""What the host can do."""
