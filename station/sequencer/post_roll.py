"""Estimation of the post-roll: the shortest recording time after a stimulus that covers the sound card's delay."""

from collections import deque
from contextlib import suppress

from calibration.profile import CalibrationProfile
from station.analysis.result import Analysis, Problem
from station.common.errors import StationError
from station.domain.stimuli import StimulusSettings, Tone
from station.store.store import Store
from station.store.take_file import read_analysis
from station.store.takes import TakeFilter

DEFAULT_DELAY_S = 0.04
FALLBACK_POST_ROLL_S = 0.35  # covers the latency of nearly any sound card
MAX_POST_ROLL_S = 1.4
ANALYSIS_MARGIN_S = 0.02  # required by the analysis after the recorded sweep ends
JITTER_MARGIN_S = 0.02
REOPEN_MARGIN_S = 0.02  # the delay changes each time a device is opened
DELAY_HISTORY_LENGTH = 16
MAX_SEARCHED_TAKES = 50


class PostRollEstimator:
    def __init__(self, expected_delay_s: float) -> None:
        self.duration_s = min(
            max(expected_delay_s, 0) + REOPEN_MARGIN_S + ANALYSIS_MARGIN_S + JITTER_MARGIN_S, MAX_POST_ROLL_S
        )
        self._delays_s: deque[float] = deque(maxlen=DELAY_HISTORY_LENGTH)
        self.is_initial_estimate = True

    def get_duration_s(self, stimulus: StimulusSettings) -> float:
        """Return the post-roll for `stimulus`. A tone needs no ANALYSIS_MARGIN_S, as its decay is not analysed."""
        return self.duration_s - ANALYSIS_MARGIN_S * isinstance(stimulus, Tone)

    def extend_initial_estimate(self, analysis: Analysis) -> bool:
        """Extend the post-roll and return True if the initial estimate truncated this take.

        The unit is not the cause, so the caller repeats the take without storing it.
        """
        is_late = analysis.delay_s is not None and analysis.delay_s + ANALYSIS_MARGIN_S > self.duration_s
        if not self.is_initial_estimate or not (is_late or Problem.CUT_SHORT in analysis.problems):
            return False
        self.is_initial_estimate = False
        self.duration_s = (
            self._compute_extended_duration_s()
            if analysis.delay_s is None
            else PostRollEstimator(analysis.delay_s).duration_s
        )
        return True

    def update_estimate(self, analysis: Analysis) -> None:
        if Problem.CUT_SHORT in analysis.problems or Problem.WRONG_STIMULUS in analysis.problems:
            self.duration_s = self._compute_extended_duration_s()
        elif analysis.delay_s is not None and not analysis.problems:
            self.is_initial_estimate = False
            self._delays_s.append(analysis.delay_s)
            self.duration_s = max(0, *self._delays_s) + ANALYSIS_MARGIN_S + JITTER_MARGIN_S

    def _compute_extended_duration_s(self) -> float:
        return min(max(2 * self.duration_s, FALLBACK_POST_ROLL_S), MAX_POST_ROLL_S)


def estimate_delay_s(store: Store, profile: CalibrationProfile) -> float:
    """Return the delay of the device's last valid take, else its loopback latency, else DEFAULT_DELAY_S."""
    for take in list(store.takes.find_takes(TakeFilter(), newest_first=True, limit=MAX_SEARCHED_TAKES)):
        if take.device == profile.device and take.source is None and not take.problems:
            with suppress(StationError):
                if (analysis := read_analysis(take.path)) and analysis.delay_s is not None:
                    return analysis.delay_s
    return profile.loopback.latency_s if profile.loopback else DEFAULT_DELAY_S
