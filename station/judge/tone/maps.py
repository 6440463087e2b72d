"""A tone's analysis as the maps that a judge reads."""

import numpy as np

from station.analysis.result import Analysis
from station.analysis.tone_ambient import BAND_CURVES
from station.judge.core.feature_maps import FeatureMaps


def get_tone_maps(analysis: Analysis) -> FeatureMaps:
    """Return the maps of a tone, which have no time columns.

    `views` is the noise and the harmonics in dB FS, as (2, band), and `rub_buzz` is the same two curves in dB re
    fundamental, concatenated. `ambient` is the fraction of each band that is transient ambient noise, in dB. `phase`
    is 0, because the card's delay makes a tone's phase arbitrary.
    """
    maps, response = analysis.maps, analysis.curves["response"]
    curves_db = np.stack([analysis.curves[name].db for name in BAND_CURVES])
    return FeatureMaps(
        views=(curves_db + maps["response"]).astype(np.float16),
        ambient=maps["event_fraction"],
        pause=maps["pause"],
        timing=maps["timing"],
        response=maps["response"],
        phase=np.zeros(1, np.float16),
        rub_buzz=curves_db.ravel().astype(np.float16),
        calibration_db=float(response.db[0] - maps["response"][0]) if response.unit == "dB SPL" else None,
    )
