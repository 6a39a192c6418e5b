"""The rules of Nightcrawl, a file for each heading of its text."""
