"""The analysis of a tone's take: curves, maps, problems and warnings."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from calibration.microphone import MicrophoneScale
from station.analysis import validity
from station.analysis.frames import power_to_db
from station.analysis.pipeline import list_problems
from station.analysis.result import Analysis, Problem
from station.analysis.tone_ambient import estimate_event_fraction, measure_pause_power
from station.analysis.tone_channel import ToneChannel, align_tone
from station.analysis.tone_images import subtract_tone_images
from station.analysis.tone_signal import ToneSignal, get_tone_signal
from station.analysis.tone_spectrum import ToneSpectrum
from station.analysis.tone_timing import compute_timing_power
from station.analysis.tone_validity import has_click, has_dropout, is_tone_clipped
from station.analysis.tone_wiring import find_swapped_tone_inputs, is_tone_ambient_unplugged
from station.analysis.wiring import AMBIENT_INPUT_WARNING
from station.common.errors import StationError
from station.domain.stimuli import Tone
from station.domain.take import Samples, Take
from station.domain.verdict import Reason

CUT_SHORT = Reason(str(Problem.CUT_SHORT), "The recording misses an end of the tone: test again")
WRONG_TONE = Reason(
    str(Problem.WRONG_STIMULUS), "The sound is not this step's tone: check the recipe, the device and the channels"
)


def analyse_tone(take: Take, tone: Tone, scale: MicrophoneScale | None = None) -> Analysis:
    """Return the analysis of `take`. Levels are in dB SPL if the microphone's `scale` is given, and else in dB FS."""
    if take.rate_hz != tone.sample_rate_hz:
        raise StationError(
            t"The recording is at {take.rate_hz} Hz and the tone at {tone.sample_rate_hz} Hz. "
            t"Record at the tone's rate, or use the recipe that was played."
        )
    signal = get_tone_signal(tone)
    channels = {name: validity.zero_corrupt_samples(samples) for name, samples in take.channels.items()}
    is_corrupt = any(channels[name] is not samples for name, samples in take.channels.items())
    is_clipped = take.clipped or is_tone_clipped(channels["microphone"])
    detected = {Problem.DROPOUT: is_corrupt or take.glitched, Problem.CLIPPED: is_clipped}
    microphone, loopback = (align_tone(channels.get(name), signal) for name in ("microphone", "loopback"))
    if swap_reason := find_swapped_tone_inputs(channels, signal, microphone, loopback):
        if not channels["microphone"].any():
            swap_reason = replace(swap_reason, code=str(Problem.SILENT))
        return _reject_take(detected, swap_reason)
    if microphone is None:
        return _analyse_without_tone(channels, signal, loopback, detected)
    delay_s = microphone.arrival / take.rate_hz
    if microphone.is_cut_short:
        return replace(_reject_take(detected, CUT_SHORT), delay_s=delay_s)
    detected[Problem.DROPOUT] |= has_dropout(microphone, is_clipped=is_clipped) or bool(
        loopback and not loopback.is_cut_short and has_click(loopback)
    )
    if tone.level_dbfs is not None:
        microphone = subtract_tone_images(microphone)
    spectrum = ToneSpectrum.from_channel(microphone)
    residual = np.zeros(signal.size, np.float32)
    residual[signal.steady_slice] = microphone.decomposition[1]
    ambient = replace(microphone, samples=channels["ambient"]) if "ambient" in channels else None
    warnings: tuple[Reason, ...] = ()
    if ambient and is_tone_ambient_unplugged(microphone, ambient.samples):
        ambient, warnings = None, (AMBIENT_INPUT_WARNING,)
    curves, maps = spectrum.compute_curves(scale), _compute_maps(microphone, ambient)
    return Analysis(list_problems(detected), curves, maps, delay_s, warnings=warnings, residual=residual)


def _compute_maps(microphone: ToneChannel, ambient: ToneChannel | None) -> dict[str, NDArray[np.float16]]:
    """Return the maps by name: levels in dB FS, and `event_fraction` in dB re the band's residual power."""
    powers = {
        "response": microphone.decomposition[0][:1],
        "timing": compute_timing_power(microphone),
        "pause": measure_pause_power(microphone),
        "event_fraction": estimate_event_fraction(microphone, ambient),
    }
    return {name: power_to_db(power).astype(np.float16) for name, power in powers.items()}


def _reject_take(detected: dict[Problem, bool], reason: Reason) -> Analysis:
    return Analysis(list_problems(detected, [reason]), reasons=(reason,))


def _analyse_without_tone(
    channels: dict[str, Samples], signal: ToneSignal, loopback: ToneChannel | None, detected: dict[Problem, bool]
) -> Analysis:
    microphone = channels["microphone"]
    if not validity.is_quiet(microphone):
        return _reject_take(detected, CUT_SHORT if microphone.size < signal.size / 2 else WRONG_TONE)
    # The unit is not dead if the ambient microphone recorded the tone.
    if (
        loopback
        and np.ptp(microphone) > 0
        and not any(detected.values())
        and align_tone(channels.get("ambient"), signal) is None
    ):
        return Analysis(unit_is_dead=True)
    return Analysis(list_problems(detected | {Problem.SILENT: True}))
