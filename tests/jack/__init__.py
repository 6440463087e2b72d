"""A real PortAudio path with no hardware: JACK's dummy driver, and a simulated loudspeaker as its client."""
