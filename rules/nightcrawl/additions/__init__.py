"""What the table adds to Nightcrawl, with no heading in its text."""
