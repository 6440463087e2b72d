"""The range of excitation frequencies that each curve of a sweep covers."""

import math

from station.domain.check_limits import DISTORTIONS
from station.domain.stimuli import Sweep

RESIDUAL_CURVES = ("rub_buzz", "residual_peak", "residual_rms", "crest")
# A curve ends where this order reaches Nyquist. The residual is what remains above order 9, and needs three orders.
END_ORDERS = {"thd": 2, "h2": 2, "h3": 3, "h4": 4, "h5": 5} | dict.fromkeys(RESIDUAL_CURVES, 12)
MIN_FALLING_CYCLES = 9  # f |growth_s|, above which a resonance with a Q of 2 changes h2 by less than 1 dB


def get_curve_range_hz(sweep: Sweep, curve: str) -> tuple[float, float]:
    """Return the range in Hz in which `curve` exists and can have a limit. The end is below the start if there is none.

    A curve can omit the points in and just after the fade-in; a limit there applies to its first point.
    """
    min_hz = sweep.min_hz
    if sweep.is_falling and curve in DISTORTIONS:
        cycles_hz = MIN_FALLING_CYCLES * math.log(sweep.max_hz / sweep.min_hz) / sweep.duration_s
        min_hz = max(min_hz, math.floor(cycles_hz))  # rounded down, so that a limit may start at the first point
    return min_hz, min(sweep.max_hz, sweep.sample_rate_hz / 2 / END_ORDERS.get(curve, 1))
