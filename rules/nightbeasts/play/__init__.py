"""The rules of Nightbeasts, a file for each heading of its text."""
