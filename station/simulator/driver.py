"""A moving-coil driver model: its parameters, their production spread, and its motion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from station.domain.stimuli import StimulusSettings, Sweep
from station.domain.take import Samples
from station.simulator.spectrum import FrequencyGrid, Spectrum, make_low_pass

AIR_KG_M3 = 1.2
MAX_PRESSURE_PA = 10.0  # 114 dB SPL: the microphone is moved back from a driver that would be louder
ITERATION_COUNT = 2  # each adds an order of the nonlinear terms' effect on themselves


@dataclass(frozen=True)
class BreakUpMode:
    """A break-up resonance of the diaphragm: a peak in the response, or a dip where `gain` is negative."""

    hz: float
    q_factor: float
    gain: float


@dataclass(frozen=True)
class Driver:
    kind: str
    re_ohm: float
    le_h: float
    bl_tm: float
    mms_kg: float
    kms_n_m: float
    rms_kg_s: float
    area_m2: float
    xmax_m: float  # the reference excursion of bl_droop, bl_tilt, kms_rise and kms_tilt
    distance_m: float  # to the microphone
    modes: tuple[BreakUpMode, ...]
    rattle_hz: tuple[float, float]  # the frequency range of its small parts' resonances
    bl_droop: float = 0.10  # Bl(x) = Bl (1 + tilt x/xmax - droop (x/xmax)^2)
    bl_tilt: float = 0.04
    kms_rise: float = 0.14  # Kms(x) = Kms (1 + tilt x/xmax + rise (x/xmax)^2)
    kms_tilt: float = 0.05
    flux_per_amp: float = 0.02  # the coil's own field, as a fraction of the magnet's

    @property
    def fs_hz(self) -> float:
        return math.sqrt(self.kms_n_m / self.mms_kg) / (2 * math.pi)

    @property
    def qms(self) -> float:
        return math.sqrt(self.kms_n_m * self.mms_kg) / self.rms_kg_s

    @property
    def qes(self) -> float:
        return math.sqrt(self.kms_n_m * self.mms_kg) * self.re_ohm / self.bl_tm**2

    @property
    def qts(self) -> float:
        return 1 / (1 / self.qms + 1 / self.qes)

    def draw_variant(self, rng: np.random.Generator, spread: float) -> Self:
        """Return a driver of this design with random parameter deviations.

        A `spread` of 1 is the variation within one lot.
        """

        def perturb_value(value: float, sigma: float) -> float:
            return value * math.exp(sigma * spread * float(np.clip(rng.normal(), -3, 3)))

        sigmas = {"re_ohm": 0.015, "le_h": 0.02, "bl_tm": 0.015, "mms_kg": 0.02, "kms_n_m": 0.05, "rms_kg_s": 0.05}
        sigmas |= {"bl_droop": 0.08, "bl_tilt": 0.2, "kms_rise": 0.08, "kms_tilt": 0.2, "distance_m": 0.005}
        modes = tuple(
            BreakUpMode(perturb_value(m.hz, 0.015), perturb_value(m.q_factor, 0.06), perturb_value(m.gain, 0.06))
            for m in self.modes
        )
        return replace(self, modes=modes, **{name: perturb_value(getattr(self, name), s) for name, s in sigmas.items()})  # type: ignore[arg-type]

    def compute_peak_excursion_m(self, stimulus: StimulusSettings) -> float:
        """Return the maximum excursion during `stimulus`, by the small-signal model."""
        hz = np.geomspace(stimulus.min_hz, stimulus.max_hz, 64)
        profile_gain = 10 ** (stimulus.get_profile_db(hz) / 20) if isinstance(stimulus, Sweep) else 1
        s = 2j * np.pi * hz
        stiffness = self.mms_kg * s * s + self.rms_kg_s * s + self.kms_n_m
        per_volt = self.bl_tm / ((self.re_ohm + self.le_h * s) * stiffness + self.bl_tm**2 * s)
        return float(np.abs(per_volt * profile_gain).max()) * math.sqrt(2) * stimulus.nominal_level

    def compute_passband_pa(self, level_vrms: float) -> float:
        """Return the RMS pressure at the microphone, above resonance and below break-up."""
        return self._pa_per_acceleration * self.bl_tm * level_vrms / (self.re_ohm * self.mms_kg)

    @property
    def _pa_per_acceleration(self) -> float:
        return AIR_KG_M3 * self.area_m2 / (2 * math.pi * self.distance_m)  # a piston in a baffle

    def compute_pressure(self, velocity: Spectrum, grid: FrequencyGrid) -> Spectrum:
        """Return the pressure spectrum at the microphone in Pa: p = rho Sd s v / (2 pi r), times the break-up modes'
        gain.
        """
        modal_gain = 1 + sum(mode.gain * grid.make_band_pass(mode.hz, mode.q_factor) for mode in self.modes)
        return np.asarray(velocity * grid.s * modal_gain * self._pa_per_acceleration, np.complex64)


@dataclass(frozen=True, eq=False)
class Motion:
    grid: FrequencyGrid
    velocity: Spectrum
    current: Spectrum
    excursion_m: Samples
    velocity_m_s: Samples


def simulate_motion(driver: Driver, volts: Spectrum, grid: FrequencyGrid, series_ohms: float) -> Motion:
    """Solve u = R i + Le di/dt + Bl(x) v and Bl(x, i) i = Mms dv/dt + Rms v + Kms(x) x.

    The linear part is solved exactly at each frequency. The nonlinear terms are computed from that motion and fed back
    as an additional voltage and force, which needs no loop over samples.
    """
    bl, integral = driver.bl_tm, 1 / grid.s
    electrical = driver.re_ohm + series_ohms + driver.le_h * grid.s
    mechanical = driver.mms_kg * grid.s + driver.rms_kg_s + driver.kms_n_m * integral
    inverse = 1 / (electrical * mechanical + bl * bl)
    velocity, current = bl * volts * inverse, mechanical * volts * inverse
    anti_alias = make_low_pass(grid, 0.15, 0.25)  # products of higher frequencies would alias
    for _ in range(ITERATION_COUNT):
        x, v, i = grid.to_samples(np.stack([velocity * integral, velocity, current]) * anti_alias)
        relative_excursion = np.clip(x / driver.xmax_m, -1.5, 1.5)  # the polynomials are invalid beyond this range
        extra_bl = bl * relative_excursion * (driver.bl_tilt - driver.bl_droop * relative_excursion)
        extra_kms = driver.kms_n_m * relative_excursion * (driver.kms_tilt + driver.kms_rise * relative_excursion)
        extra_force = (extra_bl + bl * driver.flux_per_amp * i) * i - extra_kms * x
        induced, force = grid.to_spectrum(np.stack([extra_bl * v, extra_force]))
        velocity = (bl * (volts - induced) + electrical * force) * inverse
        current = (mechanical * (volts - induced) - bl * force) * inverse
    return Motion(grid, velocity.astype(np.complex64, copy=False), current.astype(np.complex64, copy=False), x, v)


def _make_driver(
    kind: str,
    electrical: tuple[float, float],
    resonance: tuple[float, float, float],
    size: tuple[float, float, float, float],
    break_up_hz: float,
    rattle_hz: tuple[float, float],
) -> Driver:
    (re_ohm, le_mh), (fs_hz, qms, qes), (mms_g, area_cm2, xmax_mm, distance_m) = electrical, resonance, size
    mass, omega = mms_g / 1000, 2 * math.pi * fs_hz
    modes = (
        BreakUpMode(break_up_hz, 5, 0.9),
        BreakUpMode(1.45 * break_up_hz, 7, -0.45),
        BreakUpMode(2.1 * break_up_hz, 6, 0.6),
    )
    return Driver(
        kind,
        re_ohm,
        le_mh / 1000,
        bl_tm=math.sqrt(omega * mass * re_ohm / qes),
        mms_kg=mass,
        kms_n_m=mass * omega**2,
        rms_kg_s=omega * mass / qms,
        area_m2=area_cm2 / 1e4,
        xmax_m=xmax_mm / 1000,
        distance_m=distance_m,
        modes=modes,
        rattle_hz=rattle_hz,
    )


# (Re ohm, Le mH), (fs Hz, Qms, Qes), (Mms g, area cm2, xmax mm, distance m), first break-up, ringing of parts
MICROSPEAKER = _make_driver("microspeaker", (7.2, 0.04), (750, 3.0, 3.2), (0.07, 1.1, 0.3, 0.03), 6500, (4000, 14000))
HEADPHONE = _make_driver("headphone", (31, 0.1), (95, 1.6, 1.3), (0.35, 9, 0.6, 0.02), 3800, (2000, 10000))
WOOFER = _make_driver("woofer", (5.8, 0.55), (48, 3.2, 0.48), (14, 130, 4.0, 0.2), 2600, (900, 6000))
TWEETER = _make_driver("tweeter", (4.8, 0.04), (1100, 2.4, 1.1), (0.35, 7, 0.12, 0.1), 15000, (7000, 18000))
DESIGNS = {design.kind: design for design in (WOOFER, HEADPHONE, MICROSPEAKER, TWEETER)}


def select_design(stimuli: Sequence[StimulusSettings]) -> Driver:
    """Return the design that suits the combined band of the sweeps in `stimuli`, or of the tones if there are none."""
    stimuli = [stimulus for stimulus in stimuli if isinstance(stimulus, Sweep)] or stimuli
    min_hz, max_hz = get_band_hz(stimuli)
    if min_hz >= 300:
        return TWEETER
    if min_hz >= 80:
        return MICROSPEAKER
    return HEADPHONE if max_hz > 6000 and max(stimulus.max_level for stimulus in stimuli) <= 2 else WOOFER


def rate_design(design: Driver, stimuli: Sequence[StimulusSettings]) -> Driver:
    """Return `design` with an excursion limit and a microphone distance such that none of `stimuli` overdrives it."""
    max_vrms = max(stimulus.max_level for stimulus in stimuli)
    return replace(
        design,
        xmax_m=max(design.xmax_m, *map(design.compute_peak_excursion_m, stimuli)),
        distance_m=design.distance_m * max(1, design.compute_passband_pa(max_vrms) / MAX_PRESSURE_PA),
        flux_per_amp=min(design.flux_per_amp, 0.01 * design.re_ohm / max_vrms),
    )


def get_band_hz(stimuli: Sequence[StimulusSettings]) -> tuple[float, float]:
    return min(stimulus.min_hz for stimulus in stimuli), max(stimulus.max_hz for stimulus in stimuli)
