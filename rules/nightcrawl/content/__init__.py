"""Nightcrawl's tables and suggestions. The incidents and the types come from the printed game."""
