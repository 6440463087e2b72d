"""Customer-facing PDF reports. They need no display."""
