"""Packs: one file of pages, pictures and tables. docs/world.md describes the format."""
