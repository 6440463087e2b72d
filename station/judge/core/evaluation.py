"""Error rates with confidence intervals, and the minimum-cost threshold."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from calibration.message import Message
from station.analysis.result import Floats
from station.common.keys import key, to_dict
from station.domain.recipe import JudgeSettings
from station.judge.core.labelled_takes import BoolArray
from station.ml.network import apply_sigmoid

# Widths of the logistic kernels that smooth the error counts, as few units lie near the threshold. The logits of bad
# units vary far more than those of good units. Adjusted by trial on the simulated line, without a systematic search.
GOOD_KERNEL_WIDTH, BAD_KERNEL_WIDTH = 0.8, 1.5  # logits


@dataclass(frozen=True)
class Rate:
    """A binomial proportion with its exact (Clopper-Pearson) 95% confidence interval."""

    count: int = field(metadata=key("count"))
    total: int = field(metadata=key("of"))
    estimate: float = field(metadata=key("estimate"))
    lower: float = field(metadata=key("low"))
    upper: float = field(metadata=key("high"))

    def __str__(self) -> str:
        return Message(
            t"{self.count} of {self.total} ({self.estimate:.2%}, 95% interval {self.lower:.2%} to {self.upper:.2%})"
        )


def estimate_rate(count: int, total: int) -> Rate | None:
    """Return count / total with its Clopper-Pearson interval, or None if `total` is 0."""
    from scipy.special import betaincinv

    if total == 0:
        return None
    lower = float(betaincinv(count, total - count + 1, 0.025)) if count else 0.0
    upper = float(betaincinv(count + 1, total - count, 0.975)) if count < total else 1.0
    return Rate(count, total, count / total, lower, upper)


@dataclass(frozen=True)
class ErrorRates:
    false_alarms: Rate | None = field(metadata=key("false_alarms"))  # over good units
    misses: Rate | None = field(metadata=key("misses"))  # over bad units

    def to_json(self) -> dict[str, Any]:
        return to_dict(self)


def compute_error_rates(scores: Floats, is_bad: BoolArray, threshold: float) -> ErrorRates:
    failed = scores >= threshold
    return ErrorRates(
        estimate_rate(int((failed & ~is_bad).sum()), int((~is_bad).sum())),
        estimate_rate(int((~failed & is_bad).sum()), int(is_bad.sum())),
    )


def compute_tradeoff_curve(scores: Floats, is_bad: BoolArray) -> tuple[Floats, Floats, Floats]:
    """Return the distinct thresholds in ascending order, and the false alarm rate and miss rate at each."""
    thresholds = np.append(np.unique(scores), np.inf)
    good_passed, bad_passed = (
        np.searchsorted(np.sort(scores[class_mask]), thresholds) for class_mask in (~is_bad, is_bad)
    )
    return thresholds, 1 - good_passed / max(int((~is_bad).sum()), 1), bad_passed / max(int(is_bad.sum()), 1)


def find_min_cost_threshold(logits: Floats, is_bad: BoolArray, costs: JudgeSettings) -> float:
    """Return the threshold, as a logit, that minimises the expected cost on kernel-smoothed rates.

    cost = (1 - defect_rate) * false alarm rate + defect_rate * miss_cost * miss rate
    """
    candidates = np.linspace(np.median(logits[~is_bad]), np.median(logits[is_bad]), 200)[:, None]
    false_alarms = apply_sigmoid((logits[~is_bad] - candidates) / GOOD_KERNEL_WIDTH).mean(axis=1)
    misses = apply_sigmoid((candidates - logits[is_bad]) / BAD_KERNEL_WIDTH).mean(axis=1)
    cost = (1 - costs.defect_rate) * false_alarms + costs.defect_rate * costs.miss_cost * misses
    return float(candidates[np.argmax(cost <= cost.min() + 1e-6), 0])  # on a tie, the lowest threshold: fewer misses
