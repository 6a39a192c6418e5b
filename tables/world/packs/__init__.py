"""Packs: one file of pages, pictures and tables. docs/formats.md describes the format."""
