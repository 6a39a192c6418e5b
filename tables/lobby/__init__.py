"""The pages around a table: home, accounts, joining and managing. They need both the models and the log."""
