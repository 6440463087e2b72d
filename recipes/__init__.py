"""The shipped recipes, as TOML files."""
