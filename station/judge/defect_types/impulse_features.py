"""Impulses per excitation cycle and their regularity, from the residual. The maps are too coarse to resolve them."""

import numpy as np
from scipy import fft

from station.analysis.result import Floats
from station.analysis.sweep import Stimulus
from station.domain.take import Samples

# Of the stimulus phase. Heuristic: orders 1 and 2 count impulses, and higher ones measure sharpness; not optimised.
ORDER_COUNT = 4
EPSILON = 1e-30


def compute_impulse_features(
    residual: Samples, stimulus: Stimulus, sample_range: slice, band_hz: Floats, gains: Floats
) -> list[float]:
    """Return the phase locking at each order, then the logarithms of order 2 over order 1, of the cycle-to-cycle
    variation and of the envelope's kurtosis.

    `gains`, one per `band_hz`, emphasises the defect's bands.
    """
    segment = residual[sample_range].astype(np.float64)
    gain = np.interp(fft.rfftfreq(segment.size, 1 / stimulus.rate_hz), band_hz, gains, left=0, right=0)
    energy = np.square(np.abs(fft.ifft(fft.rfft(segment) * gain, segment.size))) + EPSILON
    energy /= energy.mean()
    angle = stimulus.time_to_phase((sample_range.start + np.arange(segment.size)) / stimulus.rate_hz)
    cycle_starts = np.unique((angle - angle[0]) // (2 * np.pi), return_index=True)[1]
    by_cycle = np.add.reduceat(energy * np.exp(1j * np.outer(np.arange(ORDER_COUNT + 1), angle)), cycle_starts, axis=1)
    # Correlate adjacent cycles, because the phase of the impulse drifts along the sweep.
    correlation = np.abs((by_cycle[:, 1:] * by_cycle[:, :-1].conj()).sum(axis=1)) + EPSILON
    phase_locking = np.sqrt(correlation[1:] / correlation[0])
    second_order_ratio = np.log(phase_locking[1] / (phase_locking[0] + 1e-3) + 1e-3).clip(-2, 2)
    cycle_variation = np.square(np.diff(by_cycle[0].real)).sum() / correlation[0]
    return [*phase_locking, second_order_ratio, np.log(cycle_variation + 0.01), np.log(np.mean(energy**2))]
