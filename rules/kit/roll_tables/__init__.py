"""What a GM rolls on: their own tables and the game's, the oracle, and ideas."""
