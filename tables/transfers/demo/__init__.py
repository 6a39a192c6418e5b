"""The campaigns that `smallhours demo` makes. Each game's story is a TOML script here, named after the game."""
