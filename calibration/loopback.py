"""Loopback measurement of a sound card, with its output wired to an input."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.errors import CalibrationError
from calibration.profile import LoopbackResult
from calibration.tone import Samples, Tone, amplitude_to_db, measure_level

LOOPBACK_ADVICE = "Check the cable from the output to this input, and that neither is muted."
FLAT_BAND_HZ = (100, 10_000)
MAX_RIPPLE_DB = 3


@dataclass(frozen=True, eq=False)
class LoopbackResponse:
    """The linear response of the loopback path."""

    hz: NDArray[np.float64]
    gain_db: float
    response_db: NDArray[np.float64]
    delay: int  # samples
    inverted: bool


def measure_loopback_response(played: Samples, recorded: Samples, rate_hz: int) -> LoopbackResponse:
    """Return the gain, frequency response, delay and polarity of the path from `played` to `recorded`.

    H = sum(Y X*) / sum(|X|^2) in sixth-octave bands, after the delay is removed. `played` must cover the band from
    below 20 Hz to 0.45 `rate_hz`, and both signals must start at the same time.
    """
    if measure_level(recorded).clipped:
        raise CalibrationError("The loopback input clips. Reduce its gain, or fit a divider.")
    fft_size = 1 << recorded.size.bit_length()
    played_spectrum, recorded_spectrum = (
        np.fft.rfft(samples.astype(np.float64), fft_size) for samples in (played, recorded)
    )
    cross_spectrum, bins_hz = recorded_spectrum * played_spectrum.conj(), np.fft.rfftfreq(fft_size, 1 / rate_hz)

    # The weighting by frequency compensates for a sweep's pink spectrum.
    correlation = np.abs(np.fft.irfft(cross_spectrum * bins_hz))[: recorded.size]
    delay = int(correlation.argmax())
    if not correlation[delay] > 30 * np.median(correlation):
        raise CalibrationError(t"The sweep was not detected on the loopback input. {LOOPBACK_ADVICE:t}")
    if delay + played.size > recorded.size:
        raise CalibrationError(
            "The latency is too long for the complete sweep to be recorded. Select a smaller audio buffer."
        )

    hz = 1000 * 2 ** (np.arange(-34, 46) / 6)
    hz = hz[hz < 0.42 * rate_hz]
    aligned = cross_spectrum * np.exp(2j * np.pi * bins_hz * delay / rate_hz)
    bands = [slice(*np.searchsorted(bins_hz, [centre_hz / 1.06, centre_hz * 1.06])) for centre_hz in hz]
    gains_db = np.array(
        [amplitude_to_db(abs(aligned[band].sum()) / np.sum(np.abs(played_spectrum[band]) ** 2)) for band in bands]
    )
    gain_db = float(gains_db[hz == 1000][0])
    ripple_db = np.abs(gains_db - gain_db) * ((hz >= FLAT_BAND_HZ[0]) & (hz <= FLAT_BAND_HZ[1]))
    if ripple_db.max() > MAX_RIPPLE_DB:
        raise CalibrationError(
            t"The loopback response deviates by {ripple_db.max():.1f} dB at {hz[ripple_db.argmax()]:.0f} Hz, "
            t"and the limit is {MAX_RIPPLE_DB} dB. Check that this input is the cable and not a microphone, "
            t"and switch off tone controls, effects and direct monitoring."
        )
    inverted = aligned[bands[int(np.argmax(hz == 1000))]].sum().real < 0
    return LoopbackResponse(hz, gain_db, gains_db - gain_db, delay, bool(inverted))


def build_loopback_result(
    response: LoopbackResponse, silence: Samples, tone: Tone, distortion_db: Mapping[float, float], rate_hz: int
) -> LoopbackResult:
    return LoopbackResult(
        gain_db=response.gain_db,
        hz=tuple(response.hz.round(2).tolist()),
        response_db=tuple(response.response_db.round(3).tolist()),
        latency_s=response.delay / rate_hz,
        inverted=response.inverted,
        noise_bands_dbfs=_measure_noise_bands_dbfs(silence, response.hz, rate_hz),
        distortion_hz=tuple(distortion_db),
        distortion_floor_db=tuple(round(level, 1) for level in distortion_db.values()),
        noise_dbfs=measure_level(silence).rms_dbfs,
        distortion_db=tone.distortion_db,
    )


def _measure_noise_bands_dbfs(silence: Samples, hz: NDArray[np.float64], rate_hz: int) -> tuple[float, ...]:
    """Return the noise level of `silence` in dB FS, in a sixth-octave band around each of `hz`."""
    window, fft_size = np.hanning(silence.size), 8 * silence.size  # padded, so that the lowest bands hold several bins
    power = np.abs(np.fft.rfft((silence - silence.mean()) * window, fft_size)) ** 2 * 4 / (fft_size * np.sum(window**2))
    edges = np.searchsorted(np.fft.rfftfreq(fft_size, 1 / rate_hz), np.outer(hz, [2 ** (-1 / 12), 2 ** (1 / 12)]))
    return tuple(round(amplitude_to_db(float(np.sqrt(power[start:stop].sum()))), 1) for start, stop in edges)
