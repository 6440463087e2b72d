"""The frequency grid on which a take is simulated, and the filters that the simulator's modules have in common."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from station.common.signal_cache import SignalCache
from station.domain.recipe import MAX_SEQUENCE_SAMPLES, MAX_STEPS
from station.domain.take import Samples

Spectrum = NDArray[np.complex64]


@dataclass(frozen=True)
class FrequencyGrid:
    """An rfft grid in single precision, whose rounding errors are near -130 dB, far below any microphone's noise."""

    size: int
    rate_hz: int

    @cached_property
    def hz(self) -> Samples:
        hz = np.fft.rfftfreq(self.size, 1 / self.rate_hz).astype(np.float32)
        hz[0] = hz[1] / 1000  # so that nothing divides by zero
        return hz

    @cached_property
    def s(self) -> Spectrum:
        """The Laplace variable, j 2 pi f."""
        return (2j * np.pi * self.hz).astype(np.complex64)

    # Both transforms are orthonormal, so white noise has the same RMS as samples and as a spectrum.
    def to_spectrum(self, samples: Samples) -> Spectrum:
        return np.fft.rfft(samples, self.size, norm="ortho").astype(np.complex64, copy=False)

    def to_samples(self, spectrum: Spectrum) -> Samples:
        return np.fft.irfft(spectrum, self.size, norm="ortho").astype(np.float32, copy=False)

    def generate_noise(self, rng: np.random.Generator) -> Spectrum:
        """Return the spectrum of white noise with an RMS of 1."""
        components: Samples = rng.standard_normal(2 * self.hz.size, np.float32) * np.float32(0.5**0.5)
        return components.view(np.complex64)

    def make_band_pass(self, hz: float, q_factor: float) -> Spectrum:
        """Return the second-order band-pass 1 / (1 + j Q (f / hz - hz / f)), which has a gain of 1 at `hz`."""
        ratio = self.hz / np.float32(hz)
        detuning = np.float32(q_factor) * (ratio - 1 / ratio)
        gain = 1 / (1 + detuning * detuning)
        return _make_complex(gain, -gain * detuning)

    def make_delay(self, delay_s: float) -> Spectrum:
        """Return exp(-j 2 pi f delay_s). For short delays only: a long delay's phase would exceed single precision."""
        angle = self.hz * np.float32(-2 * np.pi * delay_s)
        return _make_complex(np.cos(angle), np.sin(angle))


# A step has up to two padded grids: for its takes, and for its nominal motion.
cache_per_grid = SignalCache[FrequencyGrid](lambda grid: grid.size, 2 * MAX_STEPS, 3 * MAX_SEQUENCE_SAMPLES).memoize


def _make_complex(real: Samples, imaginary: Samples) -> Spectrum:
    values = np.empty(real.size, np.complex64)
    values.real, values.imag = real, imaginary
    return values


def get_frequency_grid(min_size: int, rate_hz: int) -> FrequencyGrid:
    """Return the smallest grid of at least `min_size` samples that has a fast FFT."""
    odd_parts = (1, 3, 5, 9, 15, 25, 27, 45)
    size = min(odd << max(1, (-(-min_size // odd) - 1).bit_length()) for odd in odd_parts)
    return _intern_grid(FrequencyGrid(size, rate_hz))


@cache_per_grid
def _intern_grid(grid: FrequencyGrid) -> FrequencyGrid:
    """Return the cached grid that equals `grid`, so that its arrays are computed once."""
    return grid


@cache_per_grid
def make_low_pass(grid: FrequencyGrid, pass_fraction: float, stop_fraction: float) -> Samples:
    """Return a raised-cosine gain that falls from 1 to 0 between two fractions of the sample rate."""
    progress = np.clip((grid.hz / grid.rate_hz - pass_fraction) / (stop_fraction - pass_fraction), 0, 1)
    return np.asarray(0.5 + 0.5 * np.cos(np.pi * progress), np.float32)


def generate_white_noise(rng: np.random.Generator, size: int) -> Samples:
    return rng.standard_normal(size, np.float32)


def draw_log_uniform(rng: np.random.Generator, lower: float, upper: float) -> float:
    return float(lower * (upper / lower) ** rng.random())
