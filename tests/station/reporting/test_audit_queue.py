from types import SimpleNamespace

from station.domain.verdict import Label
from station.reporting.audit_queue import AuditQueue

TESTS = [SimpleNamespace(id=take_id) for take_id in "abc"]


def test_unit_is_reachable_only_if_earlier_units_are_labelled_or_skipped():
    queue = AuditQueue()
    queue.load_tests(TESTS)
    assert (queue.is_reachable(0), queue.is_reachable(1)) == (True, False)
    queue.labels["a"] = Label.GOOD
    queue.skipped_ids.add("b")
    assert (queue.is_reachable(2), queue.pending_count) == (True, 2)
    queue.labels["a"] = None
    assert (queue.is_reachable(2), queue.pending_count) == (False, 3)


def test_reloading_moves_skipped_units_to_the_end():
    queue = AuditQueue()
    queue.skipped_ids.add("a")
    queue.load_tests(TESTS)
    assert [test.id for test in queue.tests] == ["b", "c", "a"]
