"""The values that all rules are made of: text, dice, cards, sheets, lines of story and a table's state."""
