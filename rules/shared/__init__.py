"""What every table has, whichever game is on it."""
