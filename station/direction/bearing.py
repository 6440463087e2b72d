"""The result of direction estimation, and peak picking."""

from dataclasses import dataclass, field

import numpy as np

from station.analysis.result import Floats

AZIMUTHS_DEG = np.arange(181.0)

SILENT = "The recording is silent."
DIFFUSE = "There is no dominant direction: the sound is diffuse, or its signal-to-noise ratio is too low."
AMBIGUOUS = (
    "The direction is ambiguous (spatial aliasing): the tone's frequency is too high for this microphone spacing."
)


@dataclass(frozen=True, eq=False)
class Bearing:
    azimuth_deg: float | None  # 0 points towards increasing positions
    confidence: float = 0  # up to 1
    strength: Floats = field(default_factory=lambda: np.zeros(AZIMUTHS_DEG.size))  # at AZIMUTHS_DEG, from 0 to 1
    reason: str | None = None  # why there is no azimuth


def interpolate_peak_deg(scores: Floats) -> float:
    """Return the peak's azimuth by parabolic interpolation.

    A linear array's pattern is symmetric about 0 and 180 degrees.
    """
    peak_index = int(scores.argmax())
    before, top, after = np.pad(scores, 1, mode="reflect")[peak_index : peak_index + 3]
    curvature = 2 * top - before - after
    return float(AZIMUTHS_DEG[peak_index] + ((after - before) / (2 * curvature) if curvature > 0 else 0))


def compute_second_peak_ratio(scores: Floats) -> float:
    """Return the highest score outside the main lobe, divided by the peak score."""
    peak_index, slopes = int(scores.argmax()), np.diff(scores)
    left, right = np.flatnonzero(slopes[:peak_index] < 0), peak_index + np.flatnonzero(slopes[peak_index:] > 0)
    outside = np.concatenate([scores[: left.max(initial=-1) + 1], scores[right.min(initial=scores.size) + 1 :]])
    return float(outside.max(initial=0) / scores[peak_index])
