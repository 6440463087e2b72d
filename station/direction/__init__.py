"""Direction-of-arrival estimation with a linear microphone array."""
