"""The lines at which a tone's `limits` judge fails a unit."""

from dataclasses import replace

import numpy as np

from station.analysis.result import Analysis, Curve
from station.analysis.tone_ambient import BAND_CURVES
from station.judge.core.model import Judge, Method
from station.judge.core.results import unpack_arrays
from station.judge.limits import LimitCurve
from station.judge.tone.maps import get_tone_maps


def get_tone_limit_lines(judge: Judge, analysis: Analysis) -> dict[str, Curve]:
    """Return the line for each of BAND_CURVES. A curve reaches its line exactly when the score reaches the threshold.

    Return no lines for another method, or if `analysis` has no curves.
    """
    if judge.method is not Method.LIMITS or not analysis.curves:
        return {}
    line_db = unpack_arrays("limit", LimitCurve, judge).compute_line_db(judge.threshold)
    margins_db = line_db - get_tone_maps(analysis).rub_buzz  # the judge's input, which is rounded to half precision
    return {
        name: replace(analysis.curves[name], db=analysis.curves[name].db + curve_margins_db)
        for name, curve_margins_db in zip(BAND_CURVES, np.split(margins_db, len(BAND_CURVES)), strict=True)
    }
