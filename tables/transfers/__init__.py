"""A campaign as a file: export, import, and the demo that arrives as one. It names no game."""
