"""Nightcrawl, by Paul C and Tom M. Each module is one concept, with its commands, events and words."""
