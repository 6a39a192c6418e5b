"""Characters and relationships as rows, for rosters and history."""
