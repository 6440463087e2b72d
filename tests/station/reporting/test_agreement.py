import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from station.reporting.agreement import compute_agreement


def test_kappa_matches_scikit_learn():
    rng = np.random.default_rng(4)
    first = rng.integers(0, 3, 200)
    second = np.where(rng.random(200) < 0.7, first, rng.integers(0, 4, 200))
    result = compute_agreement(confusion_matrix(first, second))
    assert result.kappa == pytest.approx(cohen_kappa_score(first, second))
    assert result.observed == pytest.approx(np.mean(first == second))


def test_interval_covers_true_kappa():
    probabilities, true_kappa = [0.85, 0.02, 0.03, 0.10], (0.95 - 0.7812) / (1 - 0.7812)
    result = [
        compute_agreement(row.reshape(2, 2)) for row in np.random.default_rng(5).multinomial(80, probabilities, 300)
    ]
    assert (
        np.mean([estimate is not None and estimate.lower <= true_kappa <= estimate.upper for estimate in result]) > 0.92
    )


def test_perfect_agreement_on_few_units_has_wide_interval():
    result = compute_agreement([[8, 0], [0, 2]])
    assert (result.kappa, result.upper) == (1, 1)
    assert result.lower < 0.6


def test_sampled_rows_are_weighted_by_row_totals():
    sampled, population = (
        compute_agreement([[99, 1], [10, 40]], [1000, 50]),
        compute_agreement([[990, 10], [10, 40]]),
    )
    assert sampled.kappa == pytest.approx(population.kappa)
    assert sampled.lower < population.lower


def test_undefined_kappa_is_none():
    assert compute_agreement([[0, 0], [0, 0]]) is None
    assert compute_agreement([[5, 0], [0, 0]]) is None
    assert compute_agreement([[0, 0], [3, 9]], [500, 12]) is None
