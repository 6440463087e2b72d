"""The signal that an external player or a second output device plays."""

import numpy as np

from station.analysis.sequence_audio import generate_sequence_signal
from station.domain.recipe import Recipe
from station.domain.take import Samples

# Players and Bluetooth links mute or fade in their first few hundred milliseconds, and some drop their last buffer.
LEADING_SILENCE_S, TRAILING_SILENCE_S = 1.0, 0.5


def generate_playback_signal(recipe: Recipe) -> Samples:
    """Return the sequence of a recipe in dB FS at its true level, between two silences, as (sample,)."""
    padding = [round(silence_s * recipe.sample_rate_hz) for silence_s in (LEADING_SILENCE_S, TRAILING_SILENCE_S)]
    return np.pad(generate_sequence_signal(recipe) * np.float32(recipe.loudest_stimulus.max_level), padding)
