"""The Django apps. They name no game."""
