"""The buzzline command."""
