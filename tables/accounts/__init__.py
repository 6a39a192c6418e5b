"""Users, whether guests or with accounts, their sessions, and receipts for their forms."""
