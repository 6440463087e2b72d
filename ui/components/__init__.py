"""Shared widgets that need the window context."""
