"""Analysis of rising or falling log sweeps that other programs generated."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.microphone import MicrophoneScale
from station.analysis.pipeline import analyse_take
from station.analysis.result import Analysis
from station.analysis.sweep import Stimulus, make_stimulus
from station.common.errors import StationError
from station.domain.take import Take

MIN_DURATION_S = 0.05
MAX_DURATION_S = 60
ALTERNATIVE_PREFERENCE = 1.01  # ratio of residual energies; where noise hides the fades, the alternative is used


@dataclass(frozen=True)
class PlayedSweep:
    stimulus: Stimulus
    trimmed_fade_s: float = 0  # the start of the fade-in, which is too quiet to analyse and is not in `stimulus`
    alternative: Stimulus | None = None  # the same sweep with other fades, if the played waveform is unknown


def analyse_recording(take: Take, sweep: PlayedSweep, scale: MicrophoneScale | None = None) -> Analysis:
    """Analyse `take`. `delay_s` is the arrival of the start of the sweep's fade-in."""
    analysis = analyse_take(take, sweep.stimulus, scale)
    if sweep.alternative:
        alternative = analyse_take(take, sweep.alternative, scale)
        if ALTERNATIVE_PREFERENCE * _compute_residual_energy(analysis) >= _compute_residual_energy(alternative):
            analysis = alternative
    if analysis.delay_s is None:
        return analysis
    return replace(analysis, delay_s=analysis.delay_s - sweep.trimmed_fade_s)


def _compute_residual_energy(analysis: Analysis) -> float:
    return np.inf if analysis.residual is None else float(np.square(analysis.residual, dtype=np.float64).sum())


def make_plain_sweep(start_hz: float, stop_hz: float, duration_s: float, rate_hz: int) -> PlayedSweep:
    """Return a sweep of which only the band and the duration are known.

    It is Farina's sweep with no fades. A recipe's waveform is the alternative.
    """
    lower_hz, upper_hz = sorted((start_hz, stop_hz))
    if not 0 < 2 * lower_hz <= upper_hz <= rate_hz / 2:
        raise StationError(
            t"A sweep from {start_hz:g} to {stop_hz:g} Hz cannot be analysed: it must span an octave or more, between "
            t"0 Hz and {rate_hz / 2:g} Hz, half the recording's sample rate."
        )
    if not MIN_DURATION_S <= duration_s <= MAX_DURATION_S:
        raise StationError(
            t"A sweep of {duration_s:g} s cannot be analysed: it must last from 0.05 to {MAX_DURATION_S} s."
        )
    times_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    growth_s = times_s.size / rate_hz / np.log(stop_hz / start_hz)  # negative if the sweep falls
    samples = np.sin(2 * np.pi * start_hz * growth_s * np.expm1(times_s / growth_s)).astype(np.float32)
    stimulus = Stimulus(rate_hz, start_hz, stop_hz, np.ones(times_s.size), samples, has_known_fades=False)
    return PlayedSweep(stimulus, alternative=make_stimulus(start_hz, stop_hz, duration_s, rate_hz))
