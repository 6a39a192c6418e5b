"""What people write: messages, answers and captions, and the people and threads that play leaves."""
