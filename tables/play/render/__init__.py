"""Screens as HTML, and the differences between them."""
