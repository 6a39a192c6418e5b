"""The rules of play, in pure Python: no Django, no clock and no randomness of their own."""
