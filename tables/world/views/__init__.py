"""The World over HTTP. Each view answers with a whole page, or with its content alone for the table's side sheet."""
