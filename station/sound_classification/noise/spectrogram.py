"""The spectrogram of a stored take's noise."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from station.analysis.frames import Grid
from station.sound_classification.cepstra import Framing, apply_pre_emphasis
from station.sound_classification.features import resample_signal
from station.sound_classification.noise.excerpt import RATE_HZ
from station.sound_classification.noise.labels import read_noise_signal

COLUMN_COUNT, WINDOW_SAMPLES = 300, 400


@dataclass(frozen=True, eq=False)
class NoiseSpectrogram:
    db: Grid  # (frame, bin), linear in time and frequency, from 0
    duration_s: float
    max_hz: float


def compute_noise_spectrogram(path: Path) -> NoiseSpectrogram:
    signal = apply_pre_emphasis(resample_signal(*read_noise_signal(path), RATE_HZ))
    framing = Framing(RATE_HZ, WINDOW_SAMPLES, max(1, signal.size // COLUMN_COUNT))
    return NoiseSpectrogram(
        10 * np.log10(framing.compute_power_spectra(framing.split_frames(signal)) + 1e-20),
        signal.size / RATE_HZ,
        RATE_HZ / 2,
    )
