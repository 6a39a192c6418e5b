"""What keeps a group together between evenings."""
