"""The features from which the defect type of a failed tone is classified. None depends on the defect's level."""

import numpy as np

from station.analysis.result import Floats
from station.judge.core.feature_maps import FeatureMaps, to_power
from station.judge.core.model import Judge
from station.judge.core.results import unpack_arrays
from station.judge.tone.reference import ToneReference


def extract_tone_defect_features(judge: Judge, maps: FeatureMaps) -> Floats:
    """Return the excess noise's spectral shape and harmonic content, and its modulation depth and crest factor."""
    reference, offset_db = unpack_arrays("tone", ToneReference, judge), maps.get_gain_offset_db(judge.calibration_db)
    noise_db, harmonics_db = (maps.views - reference.views_db + offset_db).clip(0)
    # Quantiles, because a defect's resonances differ from unit to unit.
    shape = np.quantile(noise_db, (0.25, 0.5, 0.75, 0.9)) / max(noise_db.max(), 1)
    mean_db, modulated_db, peak_db = maps.timing.astype(np.float64)
    weights = to_power(mean_db + offset_db - reference.timing_db[0])
    ratios_db = np.average([modulated_db - mean_db, peak_db - mean_db], axis=1, weights=weights)
    return np.hstack([shape, np.average(harmonics_db - noise_db, weights=to_power(noise_db)), ratios_db])
