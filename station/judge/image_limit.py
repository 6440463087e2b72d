"""The limit above which a resampler's images are a station fault, because their subtraction leaves too much."""

from collections.abc import Sequence

import numpy as np

from station.analysis.resampler_images import IMAGE_LEVEL_MAP, MAX_IMAGE_DB
from station.analysis.result import Analysis, Floats, Problem
from station.domain.verdict import Reason
from station.judge.core.model import Judge

LIMIT_KEY = "link/image_limit_db"
MARGIN_DB = 6  # over the median of the good training takes

POOR_RESAMPLER = Reason(
    str(Problem.WRONG_STIMULUS),
    "A resampler in the player or the recorder added strong tones: play and record at the recipe's sample rate",
)


def fit_image_limit(good_analyses: Sequence[Analysis]) -> dict[str, Floats]:
    """Return the judge's array of the upper limit, which is higher if it was trained through such a resampler."""
    levels_db = [analysis.maps[IMAGE_LEVEL_MAP] for analysis in good_analyses if IMAGE_LEVEL_MAP in analysis.maps]
    if not levels_db:
        return {}
    levels = np.array(levels_db, np.float64)
    limit_db = np.median(levels, axis=0) + MARGIN_DB
    return {LIMIT_KEY: np.maximum(limit_db, MAX_IMAGE_DB)}


def exceeds_image_limit(analysis: Analysis, judge: Judge | None) -> bool:
    if IMAGE_LEVEL_MAP not in analysis.maps:
        return False
    limit_db = judge.arrays.get(LIMIT_KEY, MAX_IMAGE_DB) if judge else MAX_IMAGE_DB
    return bool(np.any(analysis.maps[IMAGE_LEVEL_MAP] > limit_db))
