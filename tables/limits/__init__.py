"""How much one client may ask for. docs/promises.md lists every limit, and SMALLHOURS_LIMIT_SCALE multiplies these."""
