"""Data augmentation with attenuated copies of the labelled defects.

Most bad units are far from the decision boundary. Each is attenuated to the level of the faintest ones and mixed with a
good take, so that every defect type has borderline examples.
"""

import numpy as np

from station.analysis.frames import power_to_db
from station.analysis.result import Floats
from station.judge.core.feature_maps import to_power
from station.judge.core.labelled_takes import BoolArray, IndexArray
from station.judge.perceptual.level_features import GLOBAL_FEATURE_COUNT

COPIES_PER_DEFECT = 3  # Heuristic: several levels per defect; not optimised.
MAX_COPIES = 3000  # Heuristic: half of a network's MAX_TRAINING_ROWS; not optimised.
# The range of quantiles of the bad units' levels that copies are attenuated to. Heuristic: the faintest labelled
# defects; not optimised.
TARGET_QUANTILES = (0.02, 0.3)
# Above the good units' median. Heuristic: a fainter bad unit is probably mislabelled; not optimised.
MIN_SOURCE_LEVEL_DB = 3


def create_attenuated_copies(
    rows: Floats, is_bad: BoolArray, fold_indices: IndexArray, rng: np.random.Generator
) -> tuple[Floats, IndexArray]:
    """Return the copies' features, as (copy, feature), and fold indices.

    Both sources of a copy are in its fold, so nothing leaks between folds.
    """
    good_median_db = np.median(rows[~is_bad], axis=0)
    level_db = (rows - good_median_db)[:, :GLOBAL_FEATURE_COUNT].mean(axis=1)
    sources = np.flatnonzero(is_bad & (level_db > MIN_SOURCE_LEVEL_DB) & np.isin(fold_indices, fold_indices[~is_bad]))
    if not sources.size:
        return rows[:0], fold_indices[:0]
    source_indices = rng.permutation(np.repeat(sources, COPIES_PER_DEFECT))[:MAX_COPIES]
    target_db = np.quantile(level_db[sources], rng.uniform(*TARGET_QUANTILES, source_indices.size))
    good_indices_by_fold = {fold: np.flatnonzero(~is_bad & (fold_indices == fold)) for fold in np.unique(fold_indices)}
    background_indices = [rng.choice(good_indices_by_fold[fold]) for fold in fold_indices[source_indices]]
    defect = (to_power(rows[source_indices]) - to_power(good_median_db) / 2).clip(0)
    gain_db = target_db - level_db[source_indices]
    gain_db = np.minimum(gain_db, 0)
    gain = to_power(gain_db)[:, None]
    attenuated = defect * gain + to_power(good_median_db) / 2
    return np.maximum(power_to_db(attenuated), rows[background_indices]), fold_indices[source_indices]
