"""The judge of a steady tone."""
