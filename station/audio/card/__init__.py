"""A real sound card, driven from a separate process so that the station's workload cannot disturb the audio stream."""
