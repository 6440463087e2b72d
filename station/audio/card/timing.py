"""Detection of dropouts and sample rate changes from the timing of the stream's callbacks.

A callback's lag is its time minus the duration of all frames so far. Jitter and bursts raise the lag briefly, and clock
drift changes it slowly. Lost frames and underruns raise it permanently.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HISTORY_S = 2.0
RECOVERY_TIMEOUT_S = 0.5
MIN_LAG_STEP_S = 0.0025  # PortAudio polls WASAPI every 2 ms, so a healthy stream's lag moves in such steps
MAX_DRIFT_RATIO = 0.002
MAX_EMPTY_FRACTION = 0.05  # an output queue that is reported empty more often than this is unreliable
MIN_RATE_SPAN_S = 0.45
RECENT_S = 0.6  # a rate change within this time shows as a step in the lag instead
STANDARD_RATES_HZ = (8000, 11_025, 16_000, 22_050, 32_000, 44_100, 48_000, 88_200, 96_000, 176_400, 192_000, 384_000)


class CallbackRecord(NamedTuple):
    time_s: float
    frame_count: int  # since the stream started, with this callback's
    output_empty: bool = False  # the card had no output frame left to play


class DropoutDetector:
    """Checks the callbacks of one take against `history`, the callbacks just before it."""

    def __init__(self, rate_hz: int, history: Sequence[CallbackRecord]) -> None:
        self.has_dropout = False
        self.is_late = False  # the last callback was late, and later ones must show whether frames were lost
        self._rate_hz = rate_hz
        self._min_lag_s = float("inf")
        self._previous_s = self._on_time_s = 0.0
        self._tolerance_s = MIN_LAG_STEP_S
        self._early_lag_s, self._start_s = -float("inf"), 0.0
        empty_count = sum(record.output_empty for record in history)
        self._trusts_output_queue = bool(history) and empty_count <= MAX_EMPTY_FRACTION * len(history)
        times_s, frame_counts = _select_burst_ends(history, rate_hz)
        if times_s.size:
            # The median over several segments ignores a dropout in one of them.
            segments = np.array_split(times_s - frame_counts / rate_hz, np.clip(times_s.size // 12, 1, 5))
            jitter_s = float(
                np.median([np.sort(segment)[int(0.8 * segment.size)] - segment.min() for segment in segments])
            )
            self._tolerance_s += jitter_s
            self._start_s = float(times_s[0])
            self._early_lag_s = min(float(segment.min()) for segment in segments) - self._tolerance_s - jitter_s

    def add_callback(self, record: CallbackRecord, *, in_take: bool) -> None:
        """Call for each callback of the take, and then with in_take=False for as long as `is_late`."""
        lag_s = record.time_s - record.frame_count / self._rate_hz
        self._min_lag_s = min(lag_s, self._min_lag_s + MAX_DRIFT_RATIO * (record.time_s - self._previous_s))
        self._previous_s = record.time_s
        self.is_late = lag_s > self._min_lag_s + self._tolerance_s
        if not self.is_late:
            self._on_time_s = record.time_s
        lost_frames = record.time_s - self._on_time_s > RECOVERY_TIMEOUT_S
        is_too_fast = lag_s < self._early_lag_s - MAX_DRIFT_RATIO * (record.time_s - self._start_s)
        # After such an underrun the callbacks can catch up, by filling the output queue further than before.
        has_underrun = record.output_empty and self._trusts_output_queue
        self.has_dropout |= lost_frames or (in_take and (is_too_fast or has_underrun))


def detect_rate_change(history: Sequence[CallbackRecord], rate_hz: int) -> int | None:
    """Return the standard sample rate that the callbacks run at, if it is not `rate_hz`."""
    recent = [record for record in history if record.time_s >= history[-1].time_s - RECENT_S]
    return _measure_other_rate(history, rate_hz) or _measure_other_rate(recent, rate_hz)


def _measure_other_rate(history: Sequence[CallbackRecord], rate_hz: int) -> int | None:
    times_s, frame_counts = _select_burst_ends(history, rate_hz)
    if times_s.size < 2 or times_s[-1] - times_s[0] < MIN_RATE_SPAN_S:
        return None
    stride = max(1, times_s.size // 4)
    rates_hz = (frame_counts[stride:] - frame_counts[:-stride]) / (times_s[stride:] - times_s[:-stride])
    lower_hz, median_hz, upper_hz = np.quantile(rates_hz, [0.1, 0.5, 0.9])
    standard_hz = min(STANDARD_RATES_HZ, key=lambda candidate_hz: abs(median_hz - candidate_hz))
    # Dropouts lower the rate too, but unevenly, and not to a standard rate.
    is_steady = abs(median_hz / standard_hz - 1) < 0.01 and upper_hz - lower_hz < 0.045 * standard_hz
    return standard_hz if is_steady and abs(standard_hz / rate_hz - 1) > 0.05 else None


def _select_burst_ends(
    history: Sequence[CallbackRecord], rate_hz: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the times and frame counts of the callbacks that the next one does not follow at once."""
    times_s = np.array([record.time_s for record in history], np.float64)
    frame_counts = np.array([record.frame_count for record in history], np.float64)
    indexes = np.flatnonzero(np.diff(times_s) > 0.15 * np.diff(frame_counts) / rate_hz)
    return times_s[indexes], frame_counts[indexes]
