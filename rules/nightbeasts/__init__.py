"""Nightbeasts, by Gromb."""
