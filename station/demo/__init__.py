"""The demo: a trained station on the simulated line, with a production history."""
