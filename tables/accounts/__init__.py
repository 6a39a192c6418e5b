"""Guests, and the accounts that they may add."""
