"""Detection of swapped or unplugged inputs in the take of a tone."""

import numpy as np
from scipy import fft

from station.analysis.frames import POWER_EPSILON, compute_power
from station.analysis.tone_channel import ToneChannel, align_tone
from station.analysis.tone_signal import ToneSignal
from station.analysis.wiring import describe_swap, has_only_input_noise
from station.domain.take import Samples
from station.domain.verdict import Reason

SPECTRUM_SIZE, MAX_WHITE_NOISE_TILT = 8192, 4  # samples; a power ratio
SWAP_RATIO = 10  # of powers
MIN_UNIT_DISTORTION = 1e-5  # power re the fundamental; an amplifier's is lower


def find_swapped_tone_inputs(
    channels: dict[str, Samples], signal: ToneSignal, microphone: ToneChannel | None, loopback: ToneChannel | None
) -> Reason | None:
    microphone, loopback = (
        channel if channel and not channel.is_cut_short else None for channel in (microphone, loopback)
    )
    # The gains may differ, so the tone must also stand further above the noise in the ambient channel.
    if "ambient" in channels and channels["ambient"].std() > channels["microphone"].std():
        ambient = align_tone(channels["ambient"], signal)
        if (
            ambient
            and not ambient.is_cut_short
            and (microphone is None or _compute_noise_ratio(microphone) > SWAP_RATIO * _compute_noise_ratio(ambient))
        ):
            return describe_swap("microphone", "ambient")
    # A unit adds distortion to its drive voltage.
    if (
        microphone
        and loopback
        and _compute_thd(loopback) > max(SWAP_RATIO * _compute_thd(microphone), MIN_UNIT_DISTORTION)
    ):
        return describe_swap("microphone", "loopback")
    return None


def is_tone_ambient_unplugged(microphone: ToneChannel, ambient: Samples) -> bool:
    """Return whether `ambient` has no trace of the tone, and only an open input's white noise and mains hum."""
    if not has_only_input_noise(microphone.samples, ambient, microphone.signal.rate_hz):
        return False
    # A low tone can be too faint to find outside the test enclosure, but acoustic noise falls with frequency.
    segment = ambient[:SPECTRUM_SIZE]
    power = compute_power(fft.rfft(segment * np.hanning(segment.size).astype(np.float32)))
    low_power, high_power = np.median(power[: power.size // 16]), np.median(power[power.size // 4 : power.size // 2])
    return bool(low_power <= MAX_WHITE_NOISE_TILT * high_power) and align_tone(ambient, microphone.signal) is None


def _compute_noise_ratio(channel: ToneChannel) -> float:
    order_power, residual = channel.decomposition
    return float(np.var(residual) / (order_power[0] + POWER_EPSILON))


def _compute_thd(channel: ToneChannel) -> float:
    order_power = channel.decomposition[0]
    return float(order_power[1:].sum() / (order_power[0] + POWER_EPSILON))
