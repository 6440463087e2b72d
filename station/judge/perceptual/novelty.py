"""The novelty detector. It is fitted to good units only, so it detects defect types that have no labelled example."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from station.analysis.result import Floats
from station.common.keys import key
from station.judge.perceptual.level_features import GLOBAL_FEATURE_COUNT

MARGIN_DB = 5  # Above the good units' estimated 90th percentile. Heuristic: clears their tail; not optimised.
OUTLIER_FRACTION = 0.003  # Of good units that may exceed the limit. Heuristic: allows for label errors; not optimised.
# Extra margin if an ensemble decides the borderline units. Heuristic: twice the power; not optimised.
ENSEMBLE_MARGIN_DB = 3
LOGITS_PER_DB = 1  # Heuristic: maps dB to a scale like the networks' logits; not optimised.


@dataclass(frozen=True, eq=False)
class NoveltyDetector:
    limits_db: Floats = field(metadata=key("limits_db"))  # one per global feature
    limit_logit: Floats = field(metadata=key("logit"))  # (1,): the logit of a unit at the limit

    @classmethod
    def fit_standalone(cls, good_rows: Floats) -> Self:
        """Fit limit = median + max(2 * (upper quartile - median), 1) + MARGIN_DB for each global feature.

        These quantiles are robust to a noisy or mislabelled take in a small set.
        """
        median, quartile = np.quantile(good_rows[:, :GLOBAL_FEATURE_COUNT], (0.5, 0.75), axis=0)
        return cls(median + np.maximum(2 * (quartile - median), 1) + MARGIN_DB, np.zeros(1))

    @classmethod
    def fit_with_ensemble(cls, good_rows: Floats, threshold: float) -> Self:
        """Fit wider limits, at which the logit equals the ensemble's `threshold`."""
        standalone = cls.fit_standalone(good_rows)
        outlier_margin_db = max(
            float(np.quantile(standalone.compute_logits(good_rows), 1 - OUTLIER_FRACTION)) / LOGITS_PER_DB, 0
        )
        return cls(standalone.limits_db + outlier_margin_db + ENSEMBLE_MARGIN_DB, np.array([threshold]))

    def compute_logits(self, rows: Floats) -> Floats:
        """Return each row's logit, as (row,), from its maximum excess over the limits."""
        return np.asarray(
            self.limit_logit + LOGITS_PER_DB * (rows[:, :GLOBAL_FEATURE_COUNT] - self.limits_db).max(axis=1)
        )
