"""The added-mass method: moving mass and force factor from the shift of the resonance by known masses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from station.analysis.resonance import Resonance
from station.common.errors import StationError
from station.common.keys import key

MIN_FS_DROP = 0.05  # as a fraction of fs; below it, the errors of the two fits dominate the difference


@dataclass(frozen=True)
class MechanicalParameters:
    mms_g: float = field(metadata=key("mms_g"))
    bl_tm: float = field(metadata=key("bl_tm"))
    cms_mm_per_n: float = field(metadata=key("cms_mm_per_n"))
    rms_kg_s: float = field(metadata=key("rms_kg_s"))


def compute_mechanical_parameters(
    unloaded: Resonance, loaded: Sequence[tuple[float, Resonance]]
) -> MechanicalParameters:
    """Return Mms, Bl, Cms and Rms. `loaded` holds each added mass in grams with its measured resonance.

    Qes / (2 pi fs Re) = (Mms + m) / Bl^2 is linear in the added mass m. Unlike the standard formula, which uses fs
    alone, this remains valid when the suspension softens at the lower frequency, as real suspensions do.
    """
    if not loaded or not all(0 < grams < math.inf for grams, _ in loaded):
        raise StationError("Specify at least one measurement with an added mass, in grams and above 0.")
    for grams, resonance in loaded:
        if resonance.fs_hz > (1 - MIN_FS_DROP) * unloaded.fs_hz:
            raise StationError(
                t"With {grams:g} g added, fs goes from {unloaded.fs_hz:.1f} to {resonance.fs_hz:.1f} Hz, "
                t"and it must fall by {MIN_FS_DROP:.0%} or more. "
                t"Specify the bare driver first, and add a mass close to its moving mass."
            )
    points = [(0.0, unloaded), *loaded]
    mass_per_bl_squared = [
        resonance.qes / (2 * math.pi * resonance.fs_hz * resonance.re_ohm) for _, resonance in points
    ]
    slope, intercept = np.polyfit([grams / 1000 for grams, _ in points], mass_per_bl_squared, 1).tolist()
    if slope <= 0 or intercept <= 0:
        raise StationError("The measurements do not fit one driver. Check the added mass of each.")
    mms_kg, omega = intercept / slope, 2 * math.pi * unloaded.fs_hz
    return MechanicalParameters(1000 * mms_kg, slope**-0.5, 1000 / (mms_kg * omega**2), omega * mms_kg / unloaded.qms)
