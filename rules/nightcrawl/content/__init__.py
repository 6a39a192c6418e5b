"""The tables and suggestions that Nightcrawl is played with. Only `types.INCIDENTS` comes from the printed game."""
