"""The World: a campaign's pages, each with a part for the table and a part for its GMs."""
