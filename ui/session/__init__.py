"""The state of one open window: its context, test controller and audio player."""
