"""Detection and subtraction of electrical crosstalk that reaches the microphone input before the sound."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from calibration.message import Message
from station.analysis.alignment import Correlation
from station.analysis.channel import AlignedChannel
from station.analysis.sweep import Stimulus, smooth_ramp
from station.domain.take import Samples
from station.domain.verdict import Reason, WarningCode

MIN_CROSSTALK_LEVEL, MIN_CROSSTALK_LEAD_S = 1e-4, 0.03
CANDIDATE_COUNT = 10
DOMINANT_ORDER = 3  # the unit's strongest harmonic that can coincide with crosstalk
HARMONIC_TOLERANCE_S, HARMONIC_TOLERANCE_CYCLES = 0.0015, 8  # a harmonic has the unit's group delay
PULSE_CYCLES = 4  # of the sweep's highest frequency, on each side of a pulse
POLYNOMIAL_TERMS = 4  # of the crosstalk's complex gain over frequency
TERM_PENALTY = 3  # by which a further term must reduce the error, or it would fit the unit's harmonics
MAX_UNEXPLAINED_FRACTION = 0.2  # of the pulse's energy; one that passed through a loudspeaker is longer
MIN_LEAD_CORRELATION = 0.7
EDGE_SPAN = 0.2  # nepers of frequency, on each side of the sweep's end
MAX_GAIN_RANGE = 1.6  # of crosstalk's amplitude along the sweep
MAX_REMAINDER_DB = 20  # over the good units: what subtraction leaves where crosstalk overlaps a harmonic
MAX_AMPLITUDE_AFTER_END = 0.2  # of the amplitude before the end


def subtract_crosstalk(channel: AlignedChannel) -> tuple[AlignedChannel, Reason] | None:
    """Return `channel` minus an electrical copy of the sweep that precedes the sound, and a warning; or None."""
    correlation, stimulus, arrival = channel.correlation, channel.stimulus, channel.arrival
    rate_hz = stimulus.rate_hz
    earliest, latest = max(arrival - 0.9 * stimulus.size, -0.001 * rate_hz), arrival - MIN_CROSSTALK_LEAD_S * rate_hz
    if latest < earliest:
        return None
    # The unit's harmonics are strong at low frequencies, and the sweep's sharp upper edge rings. This leaves both out.
    hz = np.arange(correlation.matched_filter.size) * rate_hz / correlation.fft_size
    fractions = hz / stimulus.max_hz
    gains = smooth_ramp(fractions / 0.6) * smooth_ramp((1 - fractions) / 0.4)
    if stimulus.profile is not None and not stimulus.is_falling:
        # A harmonic from a louder part of the sweep is stronger by the ratio of the two levels, raised to its order.
        times_s = stimulus.hz_to_time(np.maximum(hz, 1) / np.array([[1], [DOMINANT_ORDER]]))
        gains *= np.minimum(np.divide(*stimulus.time_to_gain(times_s)), 1) ** DOMINANT_ORDER
    correlation = correlation.apply_filter(gains.astype(np.float32))
    envelope = correlation.envelope * ((correlation.positions > earliest) & (correlation.positions < latest))
    half_width = max(round(PULSE_CYCLES * rate_hz / stimulus.max_hz / correlation.step), 4)
    candidates = []
    for _ in range(CANDIDATE_COUNT):
        index = int(envelope.argmax())
        if envelope[index] > MIN_CROSSTALK_LEVEL * correlation.envelope.max() and correlation.is_prominent(index):
            candidates.append((index, correlation.locate_peak(index)))
        envelope.put(np.arange(index - half_width, index + half_width), 0, mode="wrap")
    # Candidates that match no harmonic are tested first, because nearby crosstalk makes a harmonic appear to start
    # early.
    for index, start in sorted(
        candidates, key=lambda candidate: _get_harmonic_order(channel, candidate[1]) is not None
    ):
        if _is_harmonic(channel, start):
            continue
        if (
            crosstalk := _fit_crosstalk(correlation, stimulus, start, np.arange(index - half_width, index + half_width))
        ) is None:
            continue
        lead_ms = 1000 * (arrival - start) / rate_hz
        text = Message(
            t"The microphone input has electrical crosstalk {lead_ms:.0f} ms ahead of the sound: separate the cables"
        )
        warning = Reason(str(WarningCode.CROSSTALK), text, excess_db=MAX_REMAINDER_DB)
        return replace(channel, samples=channel.samples - crosstalk[: channel.samples.size]), warning
    return None


def _get_harmonic_order(channel: AlignedChannel, start: float) -> int | None:
    """Return the harmonic order k that correlates as a copy at `start`, which is L ln(k) early, or None."""
    stimulus = channel.stimulus
    if stimulus.is_falling:  # its harmonics follow the sound
        return None
    lead_s = (channel.arrival - start) / stimulus.rate_hz
    order = round(float(np.exp(lead_s / stimulus.growth_s)))
    tolerance_s = max(HARMONIC_TOLERANCE_S, HARMONIC_TOLERANCE_CYCLES / stimulus.max_hz)
    return order if abs(lead_s - stimulus.growth_s * np.log(order)) <= tolerance_s else None


def _is_harmonic(channel: AlignedChannel, start: float) -> bool:
    """Return whether the pulse at `start` is a harmonic.

    Unlike crosstalk, a harmonic starts with the sound and continues above the stop frequency.
    """
    if (order := _get_harmonic_order(channel, start)) is None:
        return False
    stimulus, rate_hz = channel.stimulus, channel.stimulus.rate_hz
    lead_s = (channel.arrival - start) / rate_hz

    def measure_amplitude(start_s: float, stop_s: float) -> tuple[float, float]:
        """Return the copy's amplitude between these times from its start, and that of all sound, re the profile."""
        indices = np.arange(round(start + start_s * rate_hz), round(start + stop_s * rate_hz))
        times_s, taper = (indices - start) / rate_hz, np.hanning(indices.size)
        samples = channel.samples.take(indices, mode="clip") / stimulus.time_to_gain(times_s)
        carrier = np.exp(1j * stimulus.time_to_phase(times_s))
        return 2 * abs(samples * taper @ carrier) / taper.sum(), float(np.sqrt(2) * samples.std())

    end_s, span_s = stimulus.duration_s, min(EDGE_SPAN * stimulus.growth_s, lead_s)
    *amplitudes_before_end, amplitude_after_end = (
        measure_amplitude(end_s + k * span_s, end_s + (k + 1) * span_s)[0] for k in range(-4, 1)
    )
    if max(amplitudes_before_end) > MAX_GAIN_RANGE * min(amplitudes_before_end):
        return True
    lead_amplitude, total_amplitude = measure_amplitude(0, lead_s)
    if (
        lead_amplitude > MIN_LEAD_CORRELATION * total_amplitude
        and 1 / MAX_GAIN_RANGE < lead_amplitude / amplitudes_before_end[0] < MAX_GAIN_RANGE
    ):
        return False
    # The lowest orders are measured against limits, so a roll-off at f2 alone never removes one.
    return (
        order <= 3
        or stimulus.max_hz * math.exp(EDGE_SPAN) > 0.45 * rate_hz
        or amplitude_after_end > MAX_AMPLITUDE_AFTER_END * amplitudes_before_end[-1]
    )


def _fit_crosstalk(
    correlation: Correlation, stimulus: Stimulus, start: float, indices: NDArray[np.int_]
) -> Samples | None:
    """Return the sweep at `start`, with the simplest gain over frequency that explains the pulse at `indices`."""
    hz = fft.rfftfreq(correlation.fft_size, 1 / stimulus.rate_hz)
    delayed = fft.rfft(stimulus.samples, correlation.fft_size) * np.exp(-2j * np.pi * hz * start / stimulus.rate_hz)
    spectra = delayed * np.vander(hz / stimulus.max_hz, POLYNOMIAL_TERMS, increasing=True).T
    band = spectra[:, : correlation.matched_filter.size] * correlation.matched_filter
    pulses = fft.ifft(band, correlation.values.size).take(indices, axis=1, mode="wrap").T
    measured = correlation.values.take(indices, mode="wrap")
    fits = [np.linalg.lstsq(pulses[:, :count], measured)[0] for count in range(1, POLYNOMIAL_TERMS + 1)]
    errors = np.array([np.linalg.norm(measured - pulses[:, : gains.size] @ gains) for gains in fits])
    if errors[1] ** 2 > MAX_UNEXPLAINED_FRACTION * np.linalg.norm(measured) ** 2:
        return None
    gains = fits[int(np.argmin(errors * TERM_PENALTY ** np.arange(POLYNOMIAL_TERMS)))]
    return np.asarray(fft.irfft(gains @ spectra[: gains.size], correlation.fft_size), np.float32)
