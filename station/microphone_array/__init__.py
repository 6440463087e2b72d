"""The geometry of a linear microphone array."""
