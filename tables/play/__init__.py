"""The live table: the log, and what each seat is sent of it."""
