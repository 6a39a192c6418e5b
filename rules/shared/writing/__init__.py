"""What people write: messages, notes, NPCs and threads."""
