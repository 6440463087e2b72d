"""Features of the loudest 0.3 s of a noise recording."""

import numpy as np

from station.analysis.result import Floats
from station.domain.take import Samples, Take
from station.sound_classification.cepstra import apply_pre_emphasis
from station.sound_classification.features import resample_signal
from station.sound_classification.texture import compute_texture_features

RATE_HZ = 16_000
EXCERPT_SAMPLES = round(0.3 * RATE_HZ)
PRE_ROLL_SAMPLES = round(0.03 * RATE_HZ)  # before the noise's onset


def select_noise_signal(take: Take, residual: Samples | None) -> Samples | None:
    """Return the ambient channel, or else the residual, skipping any that is constant or not finite; or None."""
    for samples in (take.ambient, residual):
        if samples is not None and samples.size and np.isfinite(samples).all() and np.ptp(samples) > 0:
            return samples
    return None


def extract_excerpt_features(samples: Samples, rate_hz: int) -> Floats:
    """Return the texture features of the loudest excerpt. Its fixed length lets one classifier serve every recipe."""
    signal = resample_signal(samples - samples.mean(), rate_hz, RATE_HZ)
    if signal.size > EXCERPT_SAMPLES:
        # Pre-emphasis keeps low-frequency noise from determining the window.
        cumulative_energy = np.cumsum(np.square(apply_pre_emphasis(signal), dtype=np.float64))
        window_start = int((cumulative_energy[EXCERPT_SAMPLES:] - cumulative_energy[:-EXCERPT_SAMPLES]).argmax())
        window_energy = (
            cumulative_energy[window_start : window_start + EXCERPT_SAMPLES] - cumulative_energy[window_start]
        )
        start = min(
            max(0, window_start + int(np.searchsorted(window_energy, 0.05 * window_energy[-1])) - PRE_ROLL_SAMPLES),
            signal.size - EXCERPT_SAMPLES,
        )
        signal = signal[start : start + EXCERPT_SAMPLES]
    return compute_texture_features(signal, RATE_HZ)
