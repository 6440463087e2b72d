import numpy as np
import pytest
from scipy.stats import binomtest

from station.domain.recipe import JudgeSettings
from station.judge.core.evaluation import (
    compute_error_rates,
    compute_tradeoff_curve,
    estimate_rate,
    find_min_cost_threshold,
)


@pytest.mark.parametrize(("count", "total"), [(0, 584), (5, 293), (7, 7)])
def test_confidence_interval_matches_scipy(count, total):
    estimate = estimate_rate(count, total)
    assert (estimate.lower, estimate.upper) == pytest.approx(tuple(binomtest(count, total).proportion_ci()))


def test_rate_is_none_for_empty_class():
    assert compute_error_rates(np.array([0.1]), np.array([False]), 0.5).misses is None


def test_tradeoff_curve_matches_error_counts():
    rng = np.random.default_rng(0)
    is_bad = rng.random(60) < 0.3
    scores = (rng.random(60) + is_bad / 2).round(1)
    for threshold, false_alarms, misses in zip(*compute_tradeoff_curve(scores, is_bad), strict=True):
        counted = compute_error_rates(scores, is_bad, threshold)
        assert (false_alarms, misses) == pytest.approx((counted.false_alarms.estimate, counted.misses.estimate))


def test_higher_miss_cost_lowers_threshold():
    is_bad = np.arange(2000) % 2 == 0
    logits = np.random.default_rng(0).normal(np.where(is_bad, 6, -6), 2)
    low_cost_threshold, equal_cost_threshold, high_cost_threshold = (
        find_min_cost_threshold(logits, is_bad, JudgeSettings(miss_cost=cost, bad_share=0.5)) for cost in (0.1, 1, 10)
    )
    assert high_cost_threshold < equal_cost_threshold - 0.5 < equal_cost_threshold + 0.5 < low_cost_threshold
