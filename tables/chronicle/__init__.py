"""A campaign read back as a story. It names no game."""
