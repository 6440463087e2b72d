"""The five workspaces, which do not import one another."""
