import csv
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import select

from station.judge.core.model import Judge, Method
from station.reporting import check_statistics, listing, pareto, schema, summaries
from station.reporting.drift import query_drift_warnings, query_step_drifts
from station.reporting.export import export_tests
from station.reporting.filters import UnitFilter
from station.reporting.step_rows import StepMetric
from station.reporting.step_statistics import query_grade_counts, query_step_summaries
from station.reporting.topics import Topic
from tests.station.reporting.sequence_history import (
    LEAK,
    LOUD,
    QUIET,
    RECIPE,
    STEP_NAMES,
    add_run,
    add_sequence_history,
    make_step,
)

ALL_UNITS = UnitFilter("small")
LOUD_UNITS = replace(ALL_UNITS, step_name=LOUD)


@pytest.fixture
def quality(history, load_quality):
    add_sequence_history(history)
    return load_quality()


def get_serials(tests):
    return sorted(test.serial for test in tests)


def test_each_step_has_its_counts_and_their_units(quality):
    steps = query_step_summaries(quality, ALL_UNITS)
    assert [(step.name, *step.counts.values()) for step in steps] == [
        (QUIET, 7, 0, 1, 0, 0),
        (LOUD, 6, 1, 3, 1, 1),
        (LEAK, 4, 3, 1, 0, 0),
    ]
    for step in steps:
        for metric, count in step.counts.items():
            assert len(listing.list_by_step(quality, ALL_UNITS, step.name, metric)) == count
    assert get_serials(listing.list_failed(quality, LOUD_UNITS)) == ["alarm", "both", "rub"]
    assert get_serials(listing.list_failed(quality, ALL_UNITS)) == ["alarm", "both", "rub", "short"]
    assert query_grade_counts(quality, ALL_UNITS) == {"A": 2, "B": 1}
    assert get_serials(listing.list_by_grade(quality, ALL_UNITS, "B")) == ["p2"]


def test_step_filter_restricts_causes_but_not_yield(quality):
    def count_causes(unit_filter, topic):
        return {item.name: item.count for item in pareto.query_pareto(quality, unit_filter, topic)}

    summary, leak_units = summaries.query_summary(quality, ALL_UNITS), replace(ALL_UNITS, step_name=LEAK)
    assert summary.unit_count == 7
    assert summaries.query_summary(quality, LOUD_UNITS) == summary
    assert count_causes(ALL_UNITS, Topic.REASON) == {"rub_buzz": 2, "unfamiliar": 1, "connection": 1}
    assert count_causes(LOUD_UNITS, Topic.REASON) == {"rub_buzz": 2, "unfamiliar": 1}
    assert count_causes(leak_units, Topic.NOISE) == {}
    assert get_serials(listing.list_by_cause(quality, leak_units, Topic.REASON, "rub_buzz")) == ["both"]
    assert get_serials(listing.list_false_alarms(quality, LOUD_UNITS)) == ["alarm"]
    assert listing.list_false_alarms(quality, leak_units) == []


def test_repeated_step_loses_only_its_own_time(quality):
    (item,) = pareto.query_pareto(quality, LOUD_UNITS, Topic.RETEST)
    assert item.lost_time_s == pytest.approx(1 + RECIPE.steps[1].pause_s)


def test_relabelling_removes_the_false_alarm_from_its_step(history, load_quality, quality):
    history.add_label(listing.list_false_alarms(quality, ALL_UNITS)[0].id, "bad")
    assert not any(step.counts[StepMetric.FALSE_ALARMS] for step in query_step_summaries(load_quality(), ALL_UNITS))


def test_checks_are_not_pooled_across_steps_or_units(quality):
    means = {
        check: check_statistics.query_subgroups(quality, ALL_UNITS, check).mean
        for check in summaries.query_filter_options(quality, ALL_UNITS).checks
    }
    assert means == {"quiet:tone_thd": -41, f"{LOUD}:tone_thd": -21, f"{LOUD}:tone_thd_percent": 3}
    readings = check_statistics.query_readings(quality, ALL_UNITS, "quiet:tone_thd", limit=2)
    assert [reading.value for reading in readings] == [-41, -42]
    assert len(summaries.query_filter_options(quality, LOUD_UNITS).checks) == 2


def test_each_step_drifts_against_its_own_judge(history, load_quality):
    def make_judge(step, baseline_score):
        arrays = {"held_out/score": np.full(10, baseline_score), "held_out/bad": np.zeros(10)}
        return Judge(next(iter(Method)), step.stimulus, 0.5, arrays, {}, step_name=step.name)

    version = history.store.recipes.add_recipe(RECIPE)
    history.store.judges.add_judge(
        "small", *map(make_judge, RECIPE.steps, (0.2, 0.05, 0.2), strict=True), simulated=False
    )
    for index in range(20):
        add_run(history, str(index), *map(make_step, STEP_NAMES), recipe_version=version)
    drifts = query_step_drifts(quality := load_quality(), ALL_UNITS)
    assert {name: drift.points[0].high_score_fraction for name, drift in drifts.items()} == {QUIET: 0, LOUD: 1, LEAK: 0}
    (warning,) = query_drift_warnings(quality, ALL_UNITS)
    assert warning.startswith(f"{LOUD}: On A, 100%")


def test_export_has_columns_for_steps_and_grades(quality, tmp_path):
    assert export_tests(quality, replace(ALL_UNITS, step_name=LEAK), tmp_path / "leak.csv") == 4
    export_tests(quality, ALL_UNITS, tmp_path / "units.csv")
    with (tmp_path / "units.csv").open(encoding="utf-8-sig") as file:
        rows = {row["serial"]: row for row in csv.DictReader(file)}
    assert [rows["rub"][f"step_{name}_verdict"] for name in STEP_NAMES] == ["pass", "fail", "skipped"]
    assert [rows["p2"][name] for name in ("grade", "step_leak_score", f"check_{LOUD}:tone_thd")] == ["B", "0.1", "-22"]
    assert rows["rub"]["reasons"] == f"'{LOUD}: rub_buzz"


def test_one_step_recipe_has_no_step_tallies(history, load_quality):
    history.add_test("a", "fail", codes=["rub_buzz"])
    topics = load_quality().fetch_rows(select(schema.tallies.c.topic))
    assert sorted(row.topic for row in topics) == ["defect", "outcome", "reason", "yield"]


def test_unit_that_is_labelled_bad_has_no_grade(history, load_quality):
    steps = [make_step(name) for name in STEP_NAMES]
    add_run(history, "unlabelled", *steps, grade="A")
    history.add_label(add_run(history, "escape", *steps, grade="A"), "bad")
    quality = load_quality()
    assert query_grade_counts(quality, ALL_UNITS) == {"A": 1}
    assert [(test.serial, test.grade) for test in listing.list_by_grade(quality, ALL_UNITS, "A")] == [
        ("unlabelled", "A")
    ]
    assert [test.grade for test in listing.list_misses(quality, ALL_UNITS)] == [None]
