"""How the chronicle tells a night of Nightbeasts."""
