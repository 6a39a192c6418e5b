"""What the table adds to Nightbeasts, with no heading in its text."""
