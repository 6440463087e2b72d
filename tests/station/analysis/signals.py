"""Synthetic recordings with closed-form results."""

import numpy as np

from station.analysis.pipeline import analyse_take
from station.analysis.sweep import get_stimulus, smooth_ramp
from station.domain.stimuli import Sweep
from station.domain.take import Take


def make_test_stimulus(start_hz=100, stop_hz=8000, duration_s=0.5, rate_hz=48_000):
    return get_stimulus(
        Sweep(start_hz=start_hz, stop_hz=stop_hz, duration_s=duration_s, level_vrms=1, sample_rate_hz=rate_hz)
    )


def make_recording(stimulus, harmonics_db=None, delay=500.0, drift_ppm=0, noise=0.0, seed=0):
    """Return an ideal recording of a fundamental of amplitude 0.1, with `harmonics_db` by order.

    `delay` is in samples.
    """
    times_s = (np.arange(stimulus.size + int(delay) + 3000) - delay) / stimulus.rate_hz * (1 + drift_ppm / 1e6)
    envelope = np.interp(times_s, np.arange(stimulus.size) / stimulus.rate_hz, stimulus.envelope, 0, 0)
    times_s = times_s.clip(0, stimulus.duration_s)
    samples = envelope * np.sin(stimulus.time_to_phase(times_s))
    for order, level_db in (harmonics_db or {}).items():
        below_nyquist = smooth_ramp((0.5 - order * stimulus.time_to_hz(times_s) / stimulus.rate_hz) / 0.02)
        samples += (
            10 ** (level_db / 20) * envelope**order * below_nyquist * np.sin(order * stimulus.time_to_phase(times_s))
        )
    return 0.1 * samples + noise * np.random.default_rng(seed).standard_normal(samples.size)


def analyse_signal(samples, stimulus, scale=None, **channels):
    channels = {name: np.asarray(samples, np.float32) for name, samples in channels.items()}
    return analyse_take(Take(stimulus.rate_hz, np.asarray(samples, np.float32), **channels), stimulus, scale)


def get_band_levels(curve, lower_hz, upper_hz):
    levels = curve.db[(curve.hz >= lower_hz) & (curve.hz <= upper_hz)]
    assert levels.size
    return levels
