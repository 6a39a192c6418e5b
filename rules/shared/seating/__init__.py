"""Who is at the table, and who plays whom."""
