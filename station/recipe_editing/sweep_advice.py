"""Warnings about a valid sweep that is too fast for its lowest frequency.

The analysis separates harmonics by the delay between them, which spans about f L cycles at frequency f, where
L = duration_s / ln(max_hz / min_hz). The tests verify both minimum cycle counts against a known system.
"""

import math
from dataclasses import dataclass

from calibration.message import Message
from station.domain.curve_ranges import MIN_FALLING_CYCLES
from station.domain.stimuli import Sweep

MIN_RESPONSE_CYCLES = 3  # with fewer, the judges' response map is in error by decibels, and the fitted curves are noisy


@dataclass(frozen=True)
class SweepAdvice:
    text: str
    duration_s: float  # the minimum sufficient duration, rounded up
    is_severe: bool


def get_sweep_advice(sweep: Sweep) -> SweepAdvice | None:
    """Return a warning if `sweep` has too few cycles at its lowest frequency, or None."""
    log_frequency_ratio = math.log(sweep.max_hz / sweep.min_hz)
    for cycles in (MIN_RESPONSE_CYCLES, MIN_FALLING_CYCLES) if sweep.is_falling else (MIN_RESPONSE_CYCLES,):
        valid_from_hz = cycles * log_frequency_ratio / sweep.duration_s
        if valid_from_hz <= sweep.min_hz:
            continue
        duration_s = _round_up(cycles * log_frequency_ratio / sweep.min_hz)
        range_text = Message(t"below {_round_up(valid_from_hz):g} Hz")
        if is_severe := cycles == MIN_RESPONSE_CYCLES:
            text = Message(t"This sweep is too fast for {sweep.min_hz:g} Hz: all curves are unreliable {range_text:t}.")
        else:
            text = Message(t"At this sweep rate, THD and the harmonics are not measured {range_text:t}.")
        return SweepAdvice(Message(t"{text:t} A duration of {duration_s:g} s is sufficient."), duration_s, is_severe)
    return None


def _round_up(value: float) -> float:
    """Round `value` up to two significant digits."""
    digits = 1 - math.floor(math.log10(value))
    return float(round(math.ceil(value * 10**digits) / 10**digits, digits))
