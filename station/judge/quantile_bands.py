"""Quantiles of the good units' curves, for plots and the response shape limit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from station.analysis.result import CURVES_VERSION, Analysis, Floats
from station.domain.check_limits import DISTORTIONS
from station.domain.curve_ranges import RESIDUAL_CURVES, get_curve_range_hz
from station.judge.core.model import Judge
from station.judge.core.results import NamedArrays

QUANTILES = (0.05, 0.5, 0.95)  # The median and the central 90%; SPREAD_FACTOR in response_shape.py assumes these.


@dataclass(frozen=True, eq=False)
class QuantileBand:
    hz: Floats
    lower_db: Floats
    median_db: Floats
    upper_db: Floats
    unit: str


def get_quantile_band(judge: Judge, curve_name: str) -> QuantileBand | None:
    """Return the band that contains 90% of the good units at each frequency, or None if the judge has none."""
    if (rows := judge.arrays.get(f"band/{curve_name}")) is None:
        return None
    if "curves_version" not in judge.arrays:
        # Version 1 had other harmonic levels at the sweep's ends, and residual curves that continued to its end.
        if curve_name in DISTORTIONS:
            return None
        if curve_name in RESIDUAL_CURVES:
            rows = rows[:, rows[0] <= get_curve_range_hz(judge.sweep, curve_name)[1]]
            if not rows.size:
                return None
    return QuantileBand(rows[0], rows[1], rows[2], rows[3], judge.summary["curve_units"][curve_name])


def compute_quantile_bands(good_analyses: Sequence[Analysis]) -> tuple[NamedArrays, dict[str, str]]:
    """Return each curve's band, as (4, point): Hz and QUANTILES; and each curve's unit.

    If any take is calibrated, only calibrated takes are used.
    """
    calibrated = [analysis for analysis in good_analyses if analysis.curves["response"].unit == "dB SPL"]
    analyses = calibrated or good_analyses
    arrays = {
        f"band/{name}": np.vstack(
            [curve.hz, np.quantile([analysis.curves[name].db for analysis in analyses], QUANTILES, axis=0)]
        )
        for name, curve in analyses[0].curves.items()
    }
    arrays["curves_version"] = np.array([CURVES_VERSION])
    return arrays, {name: curve.unit for name, curve in analyses[0].curves.items()}
