"""Rate limits and quotas. docs/promises.md lists every limit, and SMALLHOURS_LIMIT_SCALE multiplies these."""
