"""What a game declares, and the corrections, settings and prompts that it gets in return."""
