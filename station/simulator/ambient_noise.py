"""Simulated ambient noise: steady noise, transient events, and their transmission through the test enclosure."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from calibration.microphone import REFERENCE_PA
from station.analysis.result import Floats
from station.simulator.spectrum import FrequencyGrid, Spectrum, cache_per_grid, draw_log_uniform


@dataclass(frozen=True)
class AmbientNoise:
    steady_db_spl: float = 68
    event_probability: float = 0.03  # per take
    event_db_spl: tuple[float, float] = (80, 100)
    enclosure_loss_db: float = 28  # the transmission loss at low frequencies; 0 is an open lid


def db_spl_to_pascals(db_spl: float) -> float:
    return float(REFERENCE_PA * 10 ** (db_spl / 20))


@cache_per_grid
def get_enclosure_filter(grid: FrequencyGrid, enclosure_loss_db: float) -> Spectrum:
    """Return the enclosure's transfer function: the mass law above 300 Hz, leaks, and one panel resonance."""
    panels = 0.75 / (1 + grid.s / (2 * np.pi * 300)) + 0.25 + 0.4 * grid.make_band_pass(1900, 5)
    return np.asarray(10 ** (-enclosure_loss_db / 20) * panels * grid.make_delay(0.0006), np.complex64)


@cache_per_grid
def _get_steady_noise_filter(grid: FrequencyGrid) -> Spectrum:
    shape = grid.make_band_pass(120, 0.4)
    return np.asarray(shape / np.float32(np.sqrt(np.mean(np.abs(shape) ** 2))))


def generate_steady_noise(ambient: AmbientNoise, grid: FrequencyGrid, rng: np.random.Generator) -> Spectrum:
    return np.asarray(
        grid.generate_noise(rng)
        * _get_steady_noise_filter(grid)
        * np.float32(db_spl_to_pascals(ambient.steady_db_spl + rng.normal(0, 1)))
    )


def _sum_harmonics(pitch_hz: Floats, weight: Callable[[float], float], rate_hz: int) -> Floats:
    angle, pitch = 2 * np.pi * np.cumsum(pitch_hz) / rate_hz, float(pitch_hz.mean())
    orders = range(1, int(min(6000, 0.4 * rate_hz) / pitch) + 1)
    return np.sum([weight(order * pitch) * np.sin(order * angle) for order in orders], axis=0)


def _generate_horn(times_s: Floats, rate_hz: int, rng: np.random.Generator) -> Floats:
    return _sum_harmonics(np.full(times_s.size, rng.uniform(330, 520)), lambda hz: 1 / (1 + hz / 1500), rate_hz)


def _generate_air_gun(times_s: Floats, rate_hz: int, rng: np.random.Generator) -> Floats:
    return np.diff(rng.standard_normal(times_s.size + 1)) * np.exp(-times_s / rng.uniform(0.1, 0.5))


def _generate_voice(times_s: Floats, rate_hz: int, rng: np.random.Generator) -> Floats:
    formants = rng.uniform((400, 1100, 2400), (800, 1900, 3200))
    pitch = rng.uniform(130, 280) * (1 + 0.08 * np.sin(2 * np.pi * rng.uniform(2, 5) * times_s))
    return _sum_harmonics(pitch, lambda hz: float(np.sum(500 / formants / (1 + ((hz - formants) / 120) ** 2))), rate_hz)


def _generate_clank(times_s: Floats, rate_hz: int, rng: np.random.Generator) -> Floats:
    modes = [(draw_log_uniform(rng, 600, min(9000, 0.4 * rate_hz)), rng.uniform(0.005, 0.04)) for _ in range(7)]
    return np.sum([np.sin(2 * np.pi * hz * times_s) * np.exp(-times_s / decay) for hz, decay in modes], axis=0)


_EVENT_GENERATORS = {
    "horn": _generate_horn,
    "air_gun": _generate_air_gun,
    "voice": _generate_voice,
    "clank": _generate_clank,
}
EVENT_KINDS = tuple(_EVENT_GENERATORS)

# The azimuth of each noise source from the array: a forklift's gate, a cleaning bench, a desk and two presses.
BEARINGS_DEG = {"horn": (30,), "air_gun": (125,), "voice": (75,), "clank": (50, 150)}
BEARING_JITTER_DEG = 2


def generate_event_noise(
    kind: str, ambient: AmbientNoise, grid: FrequencyGrid, max_start_index: int, rng: np.random.Generator
) -> Spectrum:
    """Return the pressure spectrum, in Pa, of a transient noise outside the enclosure that starts before
    `max_start_index`.
    """
    start = int(rng.uniform(0.05, 0.7) * max_start_index)
    times_s = np.arange(min(round(rng.uniform(0.1, 0.35) * grid.rate_hz), grid.size - start)) / grid.rate_hz
    fade = np.clip(times_s / (0.0002 if kind == "clank" else 0.01), 0, 1) * np.clip(times_s[::-1] / 0.02, 0, 1)
    sound = _EVENT_GENERATORS[kind](times_s, grid.rate_hz, rng) * fade
    samples = np.zeros(grid.size, np.float32)
    samples[start : start + sound.size] = sound * db_spl_to_pascals(rng.uniform(*ambient.event_db_spl)) / sound.std()
    return grid.to_spectrum(samples)
