import numpy as np
import pytest

from station.common.errors import StationError
from station.reporting.gauge import Grade, compute_gauge_study

# The worked example of AIAG's Measurement Systems Analysis: ten parts, with three trials by each of three operators.
AIAG = """
     0.29  0.41  0.64   0.08  0.25  0.07   0.04 -0.11 -0.15
    -0.56 -0.68 -0.58  -0.47 -1.22 -0.68  -1.38 -1.13 -0.96
     1.34  1.17  1.27   1.19  0.94  1.34   0.88  1.09  0.67
     0.47  0.50  0.64   0.01  1.03  0.20   0.14  0.20  0.11
    -0.80 -0.92 -0.84  -0.56 -1.20 -1.28  -1.46 -1.07 -1.45
     0.02 -0.11 -0.21  -0.20  0.22  0.06  -0.29 -0.67 -0.49
     0.59  0.75  0.66   0.47  0.55  0.83   0.02  0.01  0.21
    -0.31 -0.20 -0.17  -0.63  0.08 -0.34  -0.46 -0.56 -0.49
     2.26  1.99  2.01   1.80  2.12  2.19   1.77  1.45  1.87
    -1.36 -1.25 -1.31  -1.68 -1.62 -1.50  -1.49 -1.77 -2.16
"""
EXAMPLE = np.array(AIAG.split(), dtype=float).reshape(10, 3, 3)


def to_readings(values):
    return [(f"P{part}", f"O{operator}", value) for (part, operator, _), value in np.ndenumerate(values)]


def test_results_match_aiag_example():
    study = compute_gauge_study(to_readings(EXAMPLE), tolerance=8)
    assert study.interaction_p_value == pytest.approx(0.974, abs=5e-4)
    assert {name: (row.degrees_of_freedom, round(row.sum_of_squares, 4)) for name, row in study.anova.items()} == {
        "part": (9, 88.3619),
        "operator": (2, 3.1673),
        "repeatability": (78, 3.1179),
    }
    components = [study.components[name] for name in ("gauge", "repeatability", "reproducibility", "part")]
    assert [component.variance for component in components] == pytest.approx(
        [0.09143, 0.03997, 0.05146, 1.08645], abs=3e-5
    )
    assert [round(100 * component.contribution, 2) for component in components] == [7.76, 3.39, 4.37, 92.24]
    assert [round(100 * component.study_variation, 2) for component in components] == [27.86, 18.42, 20.90, 96.04]
    assert components[0].tolerance_fraction == pytest.approx(6 * 0.09143**0.5 / 8, rel=1e-4)
    assert (study.distinct_categories, study.grade) == (4, Grade.MARGINAL)


def test_interaction_variance_is_recovered():
    normal = np.random.default_rng(3).normal
    values = normal(0, 3, (60, 1, 1)) + normal(0, 1, (60, 20, 1)) + normal(0, 0.5, (60, 20, 3))
    components = compute_gauge_study(to_readings(values)).components
    assert components["interaction"].sigma == pytest.approx(1, rel=0.06)
    assert components["repeatability"].sigma == pytest.approx(0.5, rel=0.06)
    assert components["operator"].sigma < 0.15


def test_one_operator_gives_repeatability_alone():
    study = compute_gauge_study(to_readings(EXAMPLE[:, :1]))
    assert list(study.anova) == ["part", "repeatability"]
    assert study.components["gauge"].variance == pytest.approx(EXAMPLE[:, 0].var(axis=1, ddof=1).mean())


def test_zero_gauge_variance_gives_no_distinct_categories():
    assert compute_gauge_study(to_readings(np.broadcast_to(EXAMPLE[:, :1, :1], (10, 3, 3)))).distinct_categories is None


@pytest.mark.parametrize(
    ("invalid_readings", "message"),
    [
        ([], "at least two parts"),
        (to_readings(EXAMPLE[:, :, :1]), "at least twice"),
        (to_readings(EXAMPLE)[:-1], "O2 measured part P9 2 times, where 3"),
        (to_readings(EXAMPLE)[:-3], "O2 measured part P9 0 times"),
        ([("P1", "O1", None)], "has no value"),
        (to_readings(np.ones((2, 2, 2))), "same value"),
    ],
)
def test_invalid_study_raises_with_reason(invalid_readings, message):
    with pytest.raises(StationError, match=message):
        compute_gauge_study(invalid_readings)
