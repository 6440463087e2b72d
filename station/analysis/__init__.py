"""Pure functions that compute a take's curves, maps and problems."""
