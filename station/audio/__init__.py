"""Sources of takes: a sound card, the simulated fixture or a file."""
