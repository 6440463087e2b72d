"""How strongly each step of a recipe excites a unit's defect."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from station.domain.stimuli import StimulusSettings
from station.domain.take import Samples
from station.simulator.defects import Defect, DefectReference, compute_max_rms, synthesise_defect
from station.simulator.driver import Driver, Motion, get_band_hz, simulate_motion
from station.simulator.spectrum import Spectrum, get_frequency_grid

DECAY_S = 0.1  # padding after a stimulus, which prevents circular wrap-around
CALIBRATION_TAKE_COUNT = 4  # impacts have random forces, so a step's level is the mean of several takes


def generate_scaled_signal(stimulus: StimulusSettings, amplitude: float) -> Samples:
    """Return the signal of `stimulus`, in which `amplitude` stands for its `max_level`."""
    from station.analysis.stimuli import generate_signal  # imports SciPy, which listing devices must not load

    return generate_signal(stimulus) * np.float32(amplitude)


def simulate_nominal_motion(driver: Driver, stimulus: StimulusSettings, series_ohms: float) -> Motion:
    """Return the motion during `stimulus` at its level, without latency or station faults."""
    volts = generate_scaled_signal(stimulus, math.sqrt(2) * stimulus.max_level)
    grid = get_frequency_grid(volts.size + round(DECAY_S * stimulus.sample_rate_hz), stimulus.sample_rate_hz)
    return simulate_motion(driver, grid.to_spectrum(volts), grid, series_ohms)


def synthesise_single_step_defect(
    defect: Defect, driver: Driver, motion: Motion, stimulus: StimulusSettings, take_rng: np.random.Generator
) -> Spectrum:
    """Return the pressure spectrum of a defect that only `stimulus` excites, in units of a good unit's RMS noise.

    The take is its own reference, which gives the exact severity at no extra cost. The defect fades out as the
    excursion falls from 60% to 25% of the nominal excursion of `stimulus`.
    """
    relative_excursion = float(np.abs(motion.excursion_m).max()) / driver.compute_peak_excursion_m(stimulus)
    strength = min(1, (relative_excursion - 0.25) / 0.35)
    if strength <= 0:
        return np.zeros_like(motion.grid.s)
    sound = synthesise_defect(defect, driver, motion, DefectReference([motion], get_band_hz([stimulus])), take_rng)
    gain = strength * 10 ** (defect.severity_db / 20) / max(compute_max_rms(sound, motion.grid), 1e-30)
    return np.asarray(sound * np.float32(gain))


@dataclass(frozen=True)
class SequenceDefect:
    """A defect whose gaps, resonances and gain are the same in all steps.

    It has its severity in the step where it is highest above the noise.
    """

    defect: Defect
    driver: Driver
    stimuli: tuple[StimulusSettings, ...]
    noises_pa: tuple[float, ...]  # a good unit's RMS noise in each step
    series_ohms: float

    @property
    def severities_db(self) -> tuple[float, ...]:
        """The mean severity in each step, which is -inf where the defect is silent."""
        return tuple(20 * math.log10(level * self._gain) if level else -math.inf for level in self._levels)

    def synthesise_pressure(self, motion: Motion, take_rng: np.random.Generator) -> Spectrum:
        """Return the defect's pressure spectrum in Pa during `motion`."""
        return np.asarray(self._synthesise_unscaled(motion, take_rng) * np.float32(self._gain))

    @cached_property
    def _reference(self) -> DefectReference:
        motions = [simulate_nominal_motion(self.driver, stimulus, self.series_ohms) for stimulus in self.stimuli]
        return DefectReference(motions, get_band_hz(self.stimuli))

    @cached_property
    def _levels(self) -> list[float]:
        """The unscaled level in each step, as a multiple of that step's noise."""
        rng = np.random.default_rng([self.defect.seed, 1])
        return [
            fmean(
                compute_max_rms(self._synthesise_unscaled(motion, rng), motion.grid) / noise_pa
                for _ in range(CALIBRATION_TAKE_COUNT)
            )
            for motion, noise_pa in zip(self._reference.motions, self.noises_pa, strict=True)
        ]

    @property
    def _gain(self) -> float:
        return float(10 ** (self.defect.severity_db / 20) / max(*self._levels, 1e-30))

    def _synthesise_unscaled(self, motion: Motion, take_rng: np.random.Generator) -> Spectrum:
        return synthesise_defect(self.defect, self.driver, motion, self._reference, take_rng)
