"""How the chronicle tells a night of Nightcrawl."""
