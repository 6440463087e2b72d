"""Estimation of a driver's small-signal resonance from a sweep at the rub-and-buzz test level.

At large excursions the suspension stiffens and the coil leaves its gap, so fs and Q are overestimated. The same two
effects produce the current's third harmonic. Their coefficients are fitted to it, and their contribution to the
fundamental is subtracted. With x the excursion times Bl, Ze the coil's impedance and Y the motional admittance:

u = Ze i + (1 - droop x^2) x'
(1 - droop x^2) i = Y x' + stiffening x^3
"""

from dataclasses import dataclass

import numpy as np

from station.analysis.resonance import (
    DriverFit,
    Ohms,
    Resonance,
    compute_onset_weights,
    fit_driver,
    solve_real_least_squares,
)
from station.analysis.result import Floats

ITERATION_COUNT = 2
MAX_MOTIONAL_FS_RATIO = 2  # above this multiple of fs, the harmonics come from the iron and not from the motion
MIN_POINT_COUNT = 8
MIN_EXPLAINED_FRACTION = 0.5  # of the harmonic's power; less indicates noise or a defect, and nothing is corrected


@dataclass(frozen=True, eq=False)
class TerminalPhasors:
    """Phasors at the unit's terminals, over the excitation frequency. The third harmonic's are NaN past Nyquist."""

    hz: Floats
    volts: Ohms
    amperes: Ohms
    third_volts: Ohms
    third_amperes: Ohms


def estimate_small_signal_resonance(phasors: TerminalPhasors, initial_fit: DriverFit) -> Resonance:
    fit = fit_driver(phasors.hz, phasors.volts / phasors.amperes, initial_fit) or initial_fit
    droop = 0.0
    for _ in range(ITERATION_COUNT):
        j_omega, current, coil_ohms = 2j * np.pi * phasors.hz, phasors.amperes, fit.compute_coil_ohms(phasors.hz)
        x = (phasors.volts - coil_ohms * current) / j_omega
        x = x / (1 - droop * np.abs(x) ** 2 / 4)
        if (coefficients := _fit_nonlinear_coefficients(phasors, fit, x)) is None:
            break
        droop, stiffening = coefficients
        x_squared = np.abs(x) ** 2
        x = (phasors.volts - coil_ohms * current) / j_omega / (1 - droop * x_squared / 4)
        droop_term = droop * (2 * x_squared * current + x**2 * current.conj()) / 4
        stiffening_term = 0.75 * stiffening * x_squared * x
        linear = current - droop_term - stiffening_term
        fit = fit_driver(phasors.hz, coil_ohms + j_omega * x / linear, fit) or fit
    return fit.resonance


def _fit_nonlinear_coefficients(phasors: TerminalPhasors, fit: DriverFit, x: Ohms) -> tuple[float, float] | None:
    """Return (droop, stiffening) fitted to the third-harmonic current, or None if the model does not explain it."""
    in_motional_band = (phasors.hz < MAX_MOTIONAL_FS_RATIO * fit.resonance.fs_hz) & np.isfinite(phasors.third_amperes)
    if in_motional_band.sum() < MIN_POINT_COUNT:
        return None
    hz, x, third = phasors.hz[in_motional_band], x[in_motional_band], phasors.third_amperes[in_motional_band]
    motional, coil_ohms = fit.compute_motional_siemens(3 * hz), fit.compute_coil_ohms(3 * hz)
    unexplained = third - motional * (phasors.third_volts[in_motional_band] - coil_ohms * third)
    regressors = np.stack([x**2 * phasors.amperes[in_motional_band] + motional * 2j * np.pi * hz * x**3, x**3]) / 4
    weights = compute_onset_weights(phasors.hz)[in_motional_band]
    regressors, unexplained = regressors * weights, unexplained * weights
    norms = np.linalg.norm(regressors, axis=1)
    coefficients = solve_real_least_squares(regressors / norms[:, None], unexplained) / norms
    if (
        not np.linalg.norm(unexplained - coefficients @ regressors) ** 2
        < (1 - MIN_EXPLAINED_FRACTION) * np.linalg.norm(unexplained) ** 2
    ):
        return None
    return float(coefficients[0]), float(coefficients[1])
