"""Sockets, and the rooms and relay that keep them up to date."""
