"""Rate limits and quotas. docs/limits.md lists every limit, and SMALLHOURS_LIMIT_SCALE multiplies these."""
