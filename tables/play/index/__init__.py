"""The log's index, which lets a page find a few entries, or a summary of many, without reading the rest."""
