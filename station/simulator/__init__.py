"""A physical model of a production line: drivers, their defects, ambient noise and a sound card."""
