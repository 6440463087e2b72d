"""Finding the steps of a sequence in which a bad unit's defect shows, by comparison with the good units alone."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from station.analysis.result import Analysis
from station.common.parallel import ProgressCallback
from station.common.scores import compute_logit
from station.domain.recipe import JudgeSettings
from station.domain.step import Step
from station.domain.verdict import Verdict
from station.judge.core.model import Example, Judge
from station.judge.core.options import TrainingOptions
from station.judge.decision import decide_verdict
from station.judge.training import get_held_out_scores, train_judge

SPREAD_QUANTILE = 0.9  # Heuristic: in the good units' upper tail, but robust to label errors; not optimised.
MIN_SPREAD_LOGITS = 0.25  # Heuristic: keeps near-identical good takes from giving a spread of zero; not optimised.
# For normally distributed logits, this is 3.8 standard deviations. Heuristic: allows for a heavier tail.
CLEAR_ABNORMALITY = 3.0


@dataclass(frozen=True, eq=False)
class AbnormalityModel:
    """One step's good-only judge, with a scale that makes its scores comparable between steps."""

    judge: Judge
    median_logit: float
    spread_logits: float  # from the good units' median to their SPREAD_QUANTILE

    @classmethod
    def fit(cls, good_examples: Iterable[Example], step: Step, on_progress: ProgressCallback | None = None) -> Self:
        judge = train_judge(good_examples, step, JudgeSettings(), TrainingOptions(), on_progress)
        logits = [compute_logit(score) for score in get_held_out_scores(judge).values() if math.isfinite(score)]
        median, upper = np.quantile(logits, (0.5, SPREAD_QUANTILE)).tolist()
        return cls(judge, median, max(upper - median, MIN_SPREAD_LOGITS))

    def compute_abnormality(self, analysis: Analysis) -> float:
        """Return the distance above the good units' median, in spreads; NaN for an invalid take.

        A take that the good-only judge fails for any reason, such as its level, gets at least CLEAR_ABNORMALITY.
        """
        decision = decide_verdict(analysis, self.judge)
        if decision.verdict is Verdict.RETEST:
            return math.nan
        if decision.score is None:
            return math.inf
        abnormality = (compute_logit(decision.score) - self.median_logit) / self.spread_logits
        return max(abnormality, CLEAR_ABNORMALITY) if decision.verdict is Verdict.FAIL else abnormality


def select_defect_steps(abnormality_by_step: Mapping[str, float], *, has_other_explanation: bool) -> list[str]:
    """Return the names of the steps in which a bad take is clearly abnormal, or else of its most abnormal step.

    `has_other_explanation` disables that fallback: the unit failed a check, or has a step without a valid take.
    """
    clear_names = [name for name, abnormality in abnormality_by_step.items() if abnormality >= CLEAR_ABNORMALITY]
    if clear_names or has_other_explanation or not abnormality_by_step:
        return clear_names
    return [max(abnormality_by_step, key=abnormality_by_step.__getitem__)]
