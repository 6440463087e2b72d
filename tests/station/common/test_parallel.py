import os

import pytest

from station.common.errors import CancelledError, StationError
from station.common.parallel import map_in_order


def square_with_pid(number):
    if number == 3:
        raise StationError("three")
    return number**2, os.getpid()


@pytest.mark.parametrize(("item_duration_s", "uses_pool"), [(0.001, False), (1, True)])
def test_results_are_ordered_and_error_does_not_affect_other_items(monkeypatch, item_duration_s, uses_pool):
    monkeypatch.setattr("os.process_cpu_count", lambda: 2)
    results = list(map_in_order(square_with_pid, range(20), 20, item_duration_s=item_duration_s))
    assert str(results.pop(3)) == "three"
    assert [value for value, _ in results] == [number**2 for number in range(20) if number != 3]
    assert (results[0][1] != os.getpid()) == uses_pool


def test_read_ahead_is_bounded_on_cancellation(monkeypatch):
    def raise_cancelled(done, total):
        raise CancelledError

    monkeypatch.setattr("os.process_cpu_count", lambda: 2)
    numbers = iter(range(10_000))
    with pytest.raises(CancelledError):
        list(map_in_order(square_with_pid, numbers, 10_000, raise_cancelled, item_duration_s=1))
    assert next(numbers) < 20


class ExitOnUnpickle:
    """Exits the process that unpickles it. Its pickle is larger than a pipe buffer."""

    def __reduce__(self):
        return os._exit, (1,), bytes(1_000_000)


def test_worker_exit_during_startup_raises_instead_of_blocking(monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: 2)
    with pytest.raises(StationError, match="worker process terminated"):
        list(map_in_order(ExitOnUnpickle(), range(20), 20, item_duration_s=1))
