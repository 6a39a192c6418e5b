"""Campaigns, their seats, and the links that lead to them."""
