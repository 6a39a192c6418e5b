"""A campaign read back as a story, and as a file. It names no game."""
