"""The stored log: loading a table from it, committing to it, and the rows derived from it."""
