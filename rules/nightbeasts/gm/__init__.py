"""What the GM can correct and set."""
