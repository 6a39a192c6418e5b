"""The contract between a game and the table: commands, events, offers, the referee and undo."""
