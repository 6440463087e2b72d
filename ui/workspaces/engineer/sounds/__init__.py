"""The pages for sound classification and ambient noise labelling."""
