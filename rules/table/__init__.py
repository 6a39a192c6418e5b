"""The rules that every table has, whichever game is on it."""
