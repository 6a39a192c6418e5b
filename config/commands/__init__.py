"""The subcommands of `smallhours`."""
