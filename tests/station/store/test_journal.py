import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from station.diagnostics.verify import verify_store
from station.domain.verdict import Label
from station.store.journal import JOURNAL_FILE, Event, append_events, read_journal_lines
from station.store.store import Store, build_label_event
from station.store.takes import TakeFilter
from tests.station.store.factories import make_record


def test_label_history_keeps_its_order_when_the_clock_steps_back(store):
    take = store.takes.add_take(make_record())
    store.label_take(take, Label.BAD, "rub", user_name="first")
    correction = build_label_event(take, Label.GOOD, "rub", "second")
    store.events.add_events([replace(correction, time=correction.time - timedelta(days=1))])
    verify_store(store)
    labelled = store.takes.find_latest_take(TakeFilter(labelled=True))
    assert (labelled.label, labelled.labelled_defect) == (Label.GOOD, None)
    assert [(event.user_name, event.details["label"]) for event in store.list_label_history(take)] == [
        ("first", "bad"),
        ("second", "good"),
    ]
    store.label_take(take, None)
    assert store.takes.count_takes(TakeFilter(labelled=True)) == 0


@given(st.lists(st.tuples(st.text(), st.floats(0, 1)), min_size=1, max_size=4))
def test_line_torn_at_any_byte_leaves_other_lines_intact(writes):
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory)
        journal, complete_events = root / JOURNAL_FILE, []
        for text, fraction in writes:
            complete_events.append(Event("note", text, {"text": text}, text))
            append_events(root, complete_events[-1:])
            size = journal.stat().st_size
            append_events(root, [Event("torn", text, {}, text)])
            content = journal.read_bytes()
            journal.write_bytes(content[: size + int(fraction * (len(content) - size - 2))])
        assert [line.event for line in read_journal_lines(root)] == complete_events


def test_corrupt_line_is_reported_and_other_lines_are_kept(store):
    first, second = store.takes.add_take(make_record("1")), store.takes.add_take(make_record("2"))
    store.label_take(first, Label.BAD)
    store.label_take(second, Label.GOOD)
    journal = store.root / JOURNAL_FILE
    journal.write_bytes(journal.read_bytes().replace(b'"bad"', b'"bag"'))
    (message,) = verify_store(store).integrity_errors
    assert "corrupt line at byte 0" in message
    assert [take.label for take in store.takes.find_takes(TakeFilter())] == [None, Label.GOOD]


def test_truncated_journal_is_reported(store):
    store.label_take(store.takes.add_take(make_record()), Label.BAD)
    (store.root / JOURNAL_FILE).unlink()
    assert store.takes.find_latest_take(TakeFilter()).label is None
    assert "corrupt line at byte 0" in verify_store(store).integrity_errors[0]


def test_concurrent_writers_lose_no_events(store):
    def log_events(name):
        with Store(store.root) as writer_store:
            for number in range(15):
                writer_store.events.log_event("note", name, number=number)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(log_events, "abc"))
    for name in "abc":
        assert [event.details["number"] for event in store.events.find_events(name)] == list(range(15))
