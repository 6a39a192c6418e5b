"""The top of a character's page: reading and editing its pronouns, portrait, answers and private notes."""
