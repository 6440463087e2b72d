from station.domain.verdict import Label, Verdict
from station.store.record import Purpose
from station.training.review_queue import ReviewReason, build_review_queue
from station.training.shadow_run import summarise_shadow_run
from tests.station.store.factories import RECIPE
from tests.station.training.store_builders import add_judge, add_take

PASS, FAIL = Verdict.PASS, Verdict.FAIL


def list_pending_units(store, simulated=False):
    return [
        (entry.take.serial, entry.reason) for entry in build_review_queue(store, RECIPE, simulated=simulated).entries
    ]


def test_queue_is_sorted_by_review_priority(store):
    add_judge(
        store,
        [(add_take(store, "mislabelled", label=Label.GOOD), 0.99), (add_take(store, "agreed", label=Label.BAD), 0.99)],
    )
    add_take(store, "unjudged", Verdict.UNJUDGED)
    add_take(store, "faint reject", FAIL, 0.9, code="rub_buzz")
    add_take(store, "loud reject", FAIL, 0.9999, code="rub_buzz")
    add_take(store, "too quiet", FAIL, 0.45, code="level")
    add_take(store, "closest", PASS, 0.48)
    add_take(store, "close", FAIL, 0.7, code="rub_buzz")
    add_take(store, "clear pass", PASS, 0.01)
    add_take(store, "disagreement", PASS, 0.01, shadow=FAIL, shadow_version=1)
    add_take(store, "shadow retest", PASS, 0.01, shadow=Verdict.RETEST, shadow_version=1)
    add_take(store, "novel", FAIL, 0.99, code="unfamiliar")
    assert list_pending_units(store) == [
        ("novel", ReviewReason.NOVEL),
        ("mislabelled", ReviewReason.SUSPECTED_LABEL_ERROR),
        ("disagreement", ReviewReason.SHADOW_DISAGREEMENT),
        ("closest", ReviewReason.BORDERLINE),
        ("close", ReviewReason.BORDERLINE),
        ("faint reject", ReviewReason.REJECT),
        ("loud reject", ReviewReason.REJECT),
        ("too quiet", ReviewReason.REJECT),
        ("unjudged", ReviewReason.UNJUDGED),
    ]


def test_queue_excludes_check_runs_invalid_takes_and_other_unit_type(store):
    add_take(store, "check", FAIL, purpose=Purpose.CHECK)
    add_take(store, "invalid", Verdict.RETEST)
    add_take(store, "simulated", FAIL, simulated=True)
    assert list_pending_units(store) == []
    assert list_pending_units(store, simulated=True) == [("simulated", ReviewReason.REJECT)]


def test_unit_is_queued_once_and_label_does_not_cover_later_take(store):
    add_take(store, "1", FAIL)
    second = add_take(store, "1", FAIL)
    assert list_pending_units(store) == [("1", ReviewReason.REJECT)]
    store.label_take(second, Label.BAD)
    assert list_pending_units(store) == []
    repaired = add_take(store, "1", FAIL)
    assert [entry.take.id for entry in build_review_queue(store, RECIPE, simulated=False).entries] == [repaired.id]


def test_confirmed_label_stays_resolved_after_retraining(store):
    take = add_take(store, "1", label=Label.BAD)
    store.label_take(take, Label.BAD, "rub")  # adding a defect type before any training is not a confirmation
    add_judge(store, [(take, 0.01)])
    assert list_pending_units(store) == [("1", ReviewReason.SUSPECTED_LABEL_ERROR)]
    store.label_take(take, Label.BAD)
    add_judge(store, [(take, 0.01)])
    assert list_pending_units(store) == []


def test_wrong_correction_is_flagged_after_next_training(store):
    take = add_take(store, "1", label=Label.BAD)
    add_judge(store, [(take, 0.99)])
    store.label_take(take, Label.GOOD)
    assert list_pending_units(store) == []
    add_judge(store, [(take, 0.99)])
    assert list_pending_units(store) == [("1", ReviewReason.SUSPECTED_LABEL_ERROR)]


def test_reference_take_has_median_score_and_latest_label_is_first(store):
    takes = [add_take(store, str(number), label=Label.GOOD) for number in range(3)]
    add_judge(store, list(zip(takes, (0.02, 0.3, 0.001), strict=True)))
    store.label_take(takes[1], Label.GOOD)
    queue = build_review_queue(store, RECIPE, simulated=False)
    assert queue.reference_take.serial == "0"
    assert [take.serial for take in queue.labelled_takes] == ["1", "2", "0"]


def test_shadow_run_counts_last_take_of_each_unit(store):
    assert summarise_shadow_run(store, RECIPE, simulated=False) is None
    store.judges.start_shadow(RECIPE, add_judge(store))
    for serial, line_verdict, shadow_verdict, label in (
        ("retested", PASS, FAIL, None),
        ("retested", PASS, PASS, None),
        ("caught", PASS, FAIL, Label.BAD),
        ("missed", FAIL, PASS, Label.BAD),
        ("unverified", Verdict.UNJUDGED, FAIL, None),
        ("collected", Verdict.UNJUDGED, PASS, None),
    ):
        add_take(store, serial, line_verdict, shadow=shadow_verdict, shadow_version=1, label=label)
    add_take(store, "other shadow version", PASS, shadow=FAIL, shadow_version=7)
    store.judges.end_shadow(RECIPE.name, simulated=False)
    run = summarise_shadow_run(store, RECIPE, simulated=False)
    assert (run.unit_count, [take.serial for take in run.disagreements]) == (5, ["unverified", "missed", "caught"])
    assert (
        run.count_shadow_verdicts(FAIL),
        run.shadow_correct_count,
        run.active_correct_count,
        run.unverified_count,
    ) == (2, 1, 1, 1)
