from dataclasses import replace

import pytest

from station.common.errors import StationError
from station.domain.recipe_file import parse_recipe
from station.domain.verdict import Verdict
from station.simulator.ambient_noise import EVENT_KINDS, AmbientNoise
from tests.station.checks.rig import copy_recipe, make_evaluator, make_line, make_recipe_with_limits, measure_calibrated

RECIPE = """name = "x"
sweep = {start_hz = 100, stop_hz = 6400, duration_s = 1, level_vrms = 1}
checks.sensitivity = {start_hz = 200, stop_hz = 400, min = 80, max = 90}
checks.thd.upper = [[100, -20], [400, -40]]
"""
GRADED = RECIPE + 'grades = ["A", "B", "C"]\n'
BAND = "{start_hz = 200, stop_hz = 400, min = "


def decide_take(recipe, take, checks, grades=("A", "B", "C")):
    graded = copy_recipe(recipe, grades=grades, checks=checks, judge={"enabled": False})
    return make_evaluator(graded).evaluate_takes(take).decision


@pytest.mark.parametrize(
    ("margins_db", "expected"),
    [
        ((1, 2, 3), (Verdict.PASS, "A")),
        ((-1, 2, 3), (Verdict.PASS, "B")),
        ((1, -1, 3), (Verdict.PASS, "C")),  # A's own limit is met, and B's is not
        ((1, 2, -1), (Verdict.FAIL, None)),
    ],
)
def test_a_pass_has_the_best_grade_whose_limits_and_all_lower_limits_it_meets(phone, margins_db, expected):
    line = make_line(phone)
    take = line.simulate_take(line.make_unit(1), event=None)
    measurement, limit_sets = measure_calibrated(phone, take), []
    for start_hz, margin_db in zip((1000, 2000, 3000), margins_db, strict=True):
        min_db = measurement.compute_mean_level_db((start_hz, 4000)) - margin_db
        limit_sets.append({"sensitivity": {"start_hz": start_hz, "stop_hz": 4000, "min": min_db}})
    decision = decide_take(phone, take, limit_sets[2] | {"grades": {"A": limit_sets[0], "B": limit_sets[1]}})
    assert (decision.verdict, decision.grade, len(decision.checks)) == (*expected, 1)


def test_noise_that_could_lower_the_grade_gives_a_retest(phone):
    recipe = make_recipe_with_limits(phone)
    line = replace(make_line(recipe), ambient=AmbientNoise(enclosure_loss_db=5, event_db_spl=(85, 95)))
    ordinary = {"polarity": recipe.checks.polarity}
    graded = ordinary | {"grades": {"A": {"h3": recipe.checks.h3}}}
    takes = [line.simulate_take(line.make_unit(n), event=EVENT_KINDS[n % 4]) for n in range(6)]
    decisions = [decide_take(recipe, take, graded) for take in takes]
    assert {(decision.verdict, decision.grade) for decision in decisions} <= {
        (Verdict.PASS, "A"),
        (Verdict.RETEST, None),
    }
    assert any("H3 is unreliable" in reason.text for decision in decisions for reason in decision.reasons)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RECIPE + 'grades = ["A"]', "give 2 to 8 grades"),
        (RECIPE + 'grades = ["A", "a"]', "the same name"),
        (RECIPE + 'grades = ["A", "=1"]', "'=1' is invalid"),
        (RECIPE + "checks.grades.A = {}", "unknown grade"),
        (GRADED + "checks.grades.C = {}", "is for the last grade"),
        (GRADED + "checks.grades.A.polarity = {}", "has no grades"),
        (GRADED + "checks.grades.A.thd.upper = [[200, -29], [300, -50]]", "lower grade C at 200 Hz"),
        (GRADED + "checks.grades.A.thd = {percent = true, upper = [[200, 1], [300, 1]]}", "differ in percent"),
        (GRADED + f"checks.grades.A.sensitivity = [{BAND}91}}]", "outside the limits of the lower grade C"),
        (GRADED + f"checks.grades.A.sensitivity = {BAND}82}}\nchecks.grades.B.sensitivity = {BAND}83}}", "grade B"),
        (GRADED + "checks.grades.A.thd.upper = [[50, -60], [300, -60]]", "grades.A.thd runs from 50"),
        (GRADED + "checks.grades.A.qts.max = 1", "sense resistor"),
    ],
)
def test_invalid_grades_are_rejected(text, message):
    with pytest.raises(StationError, match=message):
        parse_recipe(text, "x")
