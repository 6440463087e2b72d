"""How a unit is counted when it has several tests and labels."""

from datetime import timedelta

import pytest

from station.domain.recipe import AuditSettings
from station.domain.verdict import Label, Verdict
from station.reporting import listing, summaries
from station.reporting.filters import UnitFilter
from station.sequencer.audit_sampling import add_audit_label, apply_audit_sampling
from station.store.record import Purpose, RecordMetadata
from tests.station.reporting.history_builder import START_TIME
from tests.station.store.factories import RECIPE, make_record

ALL_UNITS = UnitFilter("small")


@pytest.mark.parametrize(
    ("tests", "verdict", "label"),
    [
        ("fail fail pass", "pass", None),
        ("pass retest", "pass", None),
        ("pass fail", "fail", None),
        ("retest retest", "retest", None),
        ("unjudged:bad fail", "fail", "bad"),
        ("fail:bad fail", "fail", "bad"),
        ("fail pass:bad", "pass", "bad"),
        ("fail:bad pass", "pass", None),  # it may have been repaired
        ("pass:bad fail", "pass", "bad"),  # a verified miss remains a miss
        ("pass:bad fail:bad pass:good", "pass", "good"),
        ("fail:good pass", "fail", "good"),
        ("sampled fail:bad", "pass", "bad"),
    ],
)
def test_a_unit_counts_once(history, load_quality, tests, verdict, label):
    for test in tests.split():
        test_verdict, _, test_label = test.partition(":")
        take = history.add_test(
            "1", test_verdict.replace("sampled", "pass"), audit=test_verdict == "sampled", audit_rate=0.5
        )
        if test_label:
            history.add_label(take, test_label)
    assert summaries.query_summary(load_quality(), ALL_UNITS).unit_count == 1
    assert len(listing.list_confusion_cell(load_quality(), ALL_UNITS, Verdict(verdict), label and Label(label))) == 1


def test_a_file_judged_again_counts_by_its_last_verdict_and_keeps_its_label(history, load_quality):
    for serial, verdicts in (("1", ("pass", "fail")), ("2", ("fail", "pass"))):
        takes = [
            history.add_test(serial, verdict, source="x.wav", audio_digest=serial, audit=verdict == "pass")
            for verdict in verdicts
        ]
        history.add_label(takes[0], "bad")
    rates = summaries.query_summary(load_quality(), ALL_UNITS).rates
    assert (rates.failed.bad_count, [test.serial for test in listing.list_misses(load_quality(), ALL_UNITS)]) == (
        1,
        ["2"],
    )


def test_label_of_later_import_applies_to_tested_recording(history, load_quality):
    history.add_label(history.add_test("1", "unjudged", purpose="imported", audio_digest="1"), "bad")
    for serial in "123":
        history.add_test(serial, audio_digest=serial)
    for serial in "23":
        history.add_label(history.add_test(serial, "unjudged", purpose="imported", audio_digest="2"), "bad")
    assert [test.serial for test in listing.list_misses(load_quality(), ALL_UNITS)] == ["2"]


def test_retesting_until_a_pass_shows_in_the_yields_of_the_first_station(history, load_quality):
    history.add_test("1", "retest", repeated=True)
    history.add_test("1")
    history.add_test("2", "fail")
    history.add_test("2", station="B")
    history.add_test("3", "fail")
    history.add_test("4", "unjudged")
    history.add_test("golden", purpose="check")
    history.add_test("old", purpose="imported")
    history.add_test("1", "fail", simulated=True)
    stations = summaries.query_station_summaries(load_quality(), ALL_UNITS)
    yields = stations["A"].yields
    assert (yields.first_pass, yields.final, yields.passed_after_fail) == (1 / 3, 2 / 3, 1)
    assert (stations["A"].unit_count, stations["B"].unit_count) == (3, 1)
    assert summaries.get_default_filter(load_quality(), "small") == ALL_UNITS


def test_clock_adjustment_does_not_reorder_tests(history, load_quality):
    history.add_test("1", "fail", time=START_TIME)
    history.add_test("1", "pass", time=START_TIME - timedelta(hours=2))
    assert [test.verdict for test in listing.list_unit_history(load_quality(), "1")] == ["fail", "pass"]


def test_audit_sampling_matches_rate_and_is_deterministic():
    recipe = RECIPE.model_copy(update={"audit": AuditSettings(rate=0.1)})

    def list_sampled(verdict=Verdict.PASS, **metadata):
        return [
            n
            for n in range(4000)
            if apply_audit_sampling(RecordMetadata(serial=f"S{n}", **metadata), recipe, verdict).audit
        ]

    assert len(list_sampled()) == pytest.approx(400, abs=60)
    assert list_sampled() == list_sampled(station="other", attempt=2, lot="again")
    assert list_sampled(Verdict.FAIL) == list_sampled(purpose=Purpose.CHECK) == []


def test_audit_queue_includes_rejects_and_drops_labelled_units(store, history, load_quality):
    take = store.takes.add_take(make_record("sampled", audit=True, audit_rate=0.5))
    for index in range(200):
        history.add_test(f"F{index}", "fail")
        history.add_test(f"P{index}", audit_rate=0.5)
    queue = listing.list_audit_queue(load_quality(), ALL_UNITS)
    assert [test.id for test in queue if test.verdict == "pass"] == [take.id]
    assert 10 < len(queue) < 32
    add_audit_label(store, take, Label.GOOD)
    assert listing.list_audit_queue(load_quality(), ALL_UNITS) == [test for test in queue if test.id != take.id]
    store.label_take(take, None)
    assert listing.list_audit_queue(load_quality(), ALL_UNITS) == queue
