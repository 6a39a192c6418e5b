"""Uploaded pictures. Their owners decide who may set and see them, and use `album` for the rest."""
