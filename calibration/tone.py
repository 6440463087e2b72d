"""Level measurement, and measurement of a calibration tone, which must be steady and undistorted."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.errors import CalibrationError

Samples = NDArray[np.float32]

CLIPPING_THRESHOLD = 0.99
FLOOR_DBFS = -160.0
MIN_SINAD_DB = 20  # the tone over all other power above the low-frequency rumble
MAX_LEVEL_VARIATION_DB = 0.15
MAX_FREQUENCY_ERROR = 0.03  # as a fraction of the expected frequency
_BLOCK_COUNT = 4
_KAISER_BETA = 20  # side lobes 150 dB down
_LOBE_BINS = 8


def amplitude_to_db(amplitude: float) -> float:
    """Return 20 log10(amplitude), limited to FLOOR_DBFS or more."""
    return max(FLOOR_DBFS, 20 * math.log10(amplitude)) if amplitude > 0 else FLOOR_DBFS


@dataclass(frozen=True)
class Level:
    """Peak and RMS levels, both 0 dB FS for a full-scale sine."""

    peak_dbfs: float
    rms_dbfs: float
    clipped: bool


def measure_level(samples: Samples) -> Level:
    peak = float(np.abs(samples).max())
    return Level(
        amplitude_to_db(peak),
        amplitude_to_db(math.sqrt(2) * float(samples.std(dtype=np.float64))),
        peak >= CLIPPING_THRESHOLD,
    )


@dataclass(frozen=True)
class Tone:
    hz: float
    amplitude: float  # peak, in full-scale units
    distortion_db: float  # harmonics 2 to 5 over the fundamental


class _PowerSpectrum:
    """A power spectrum, scaled so that the bins of a sine's main lobe sum to its squared amplitude."""

    def __init__(self, samples: Samples, rate_hz: int) -> None:
        window = np.kaiser(samples.size, _KAISER_BETA)
        spectrum = np.fft.rfft((samples - samples.mean()) * window)
        self.power = np.abs(spectrum) ** 2 * 4 / (samples.size * np.sum(window**2))
        self.hz = np.fft.rfftfreq(samples.size, 1 / rate_hz)

    def get_lobe_mask(self, hz: float) -> NDArray[np.bool_]:
        return np.asarray(np.abs(self.hz - hz) <= _LOBE_BINS * self.hz[1])

    def measure_amplitude(self, hz: float) -> float:
        return math.sqrt(self.power[self.get_lobe_mask(hz)].sum())

    def measure_thd_db(self, hz: float) -> float:
        harmonics = math.hypot(*(self.measure_amplitude(order * hz) for order in range(2, 6)))
        return amplitude_to_db(harmonics) - amplitude_to_db(self.measure_amplitude(hz))


def measure_tone(samples: Samples, rate_hz: int, expected_hz: float, advice: str) -> Tone:
    """Return the frequency, amplitude and THD of the tone near `expected_hz`.

    Raise CalibrationError if it is clipped, missing, off frequency, unsteady or noisy. `advice` is appended to the
    message for the faults that depend on the setup.
    """
    if samples.size < _BLOCK_COUNT * _LOBE_BINS * rate_hz / expected_hz or not np.isfinite(samples).all():
        raise CalibrationError("The recording of the tone is too short or corrupt. Measure again.")
    if measure_level(samples).clipped:
        raise CalibrationError("The input clips. Reduce its gain, and measure again.")
    spectrum = _PowerSpectrum(samples, rate_hz)
    # hum and rumble do not affect the result
    power = np.where(spectrum.hz > min(150, expected_hz / 2), spectrum.power, 0)
    lobe = spectrum.get_lobe_mask(spectrum.hz[power.argmax()])
    if not power[lobe].sum() > power[~lobe].sum():
        raise CalibrationError(t"No tone was detected, only noise. {advice:t}")
    hz = float(np.average(spectrum.hz[lobe], weights=power[lobe]))
    if abs(hz / expected_hz - 1) > MAX_FREQUENCY_ERROR:
        raise CalibrationError(
            t"The tone is at {hz:.0f} Hz, and {expected_hz:g} Hz was expected. "
            t"Check the frequency that its source is set to, and the sound card's sample rate."
        )
    levels_db = [
        amplitude_to_db(_PowerSpectrum(block, rate_hz).measure_amplitude(hz))
        for block in np.array_split(samples, _BLOCK_COUNT)
    ]
    if (variation_db := max(levels_db) - min(levels_db)) > MAX_LEVEL_VARIATION_DB:
        raise CalibrationError(
            t"The tone is unsteady: its level varies by {variation_db:.1f} dB. "
            t"Keep everything still, and switch off any automatic gain or noise suppression. {advice:t}"
        )
    if power[~lobe].sum() > power[lobe].sum() * 10 ** (-MIN_SINAD_DB / 10):
        raise CalibrationError(t"The tone is noisy or distorted. Check that no stage is overloaded. {advice:t}")
    return Tone(hz, spectrum.measure_amplitude(hz), spectrum.measure_thd_db(hz))


def measure_thd_db(samples: Samples, rate_hz: int, hz: float) -> float:
    """Return the THD (harmonics 2 to 5) in dB re the fundamental, of a tone at `hz` that lasts 20 cycles or more."""
    return _PowerSpectrum(samples, rate_hz).measure_thd_db(hz)
