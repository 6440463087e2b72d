"""The signal of a steady tone, and the part of it that is analysed."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from station.analysis.sweep import smooth_ramp
from station.domain.stimuli import Tone
from station.domain.take import Samples

FADE_CYCLES, MIN_FADE_S, MAX_FADE_FRACTION = 2, 0.01, 1 / 8
SETTLING_FRACTION, MAX_SETTLING_S = 0.15, 0.25  # after the fade-in, for the driver's resonance to decay
END_MARGIN_FRACTION = 0.02  # before the fade-out, for clock drift and the error of the arrival
MIN_BLOCK_S = 0.004


@dataclass(frozen=True, eq=False)
class ToneSignal:
    settings: Tone
    samples: Samples  # with a peak of 1
    fade_size: int
    steady_slice: slice

    @property
    def rate_hz(self) -> int:
        return self.settings.sample_rate_hz

    @property
    def size(self) -> int:
        return self.samples.size

    @property
    def period(self) -> float:
        """The length of one cycle in samples."""
        return self.rate_hz / self.settings.frequency_hz

    @property
    def block_size(self) -> float:
        """The length in samples of the fewest whole cycles that last MIN_BLOCK_S."""
        return self.period * math.ceil(MIN_BLOCK_S * self.settings.frequency_hz)


@lru_cache(maxsize=32)
def get_tone_signal(tone: Tone) -> ToneSignal:
    """Return the sine sin(2 pi f t), with fades that prevent clicks."""
    rate_hz, size = tone.sample_rate_hz, round(tone.duration_s * tone.sample_rate_hz)
    fade_size = round(min(max(FADE_CYCLES / tone.frequency_hz, MIN_FADE_S) * rate_hz, MAX_FADE_FRACTION * size))
    indices = np.arange(size)
    envelope = smooth_ramp(np.minimum(indices, indices[::-1]) / fade_size)
    samples = envelope * np.sin(2 * np.pi * tone.frequency_hz / rate_hz * indices)
    settling_size = round(min(SETTLING_FRACTION * size, MAX_SETTLING_S * rate_hz))
    steady_slice = slice(fade_size + settling_size, size - fade_size - round(END_MARGIN_FRACTION * size))
    return ToneSignal(tone, samples.astype(np.float32), fade_size, steady_slice)
