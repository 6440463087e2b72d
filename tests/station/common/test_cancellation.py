import threading

import pytest

from station.common.cancellation import CancellationToken
from station.common.errors import CancelledError

TIMEOUT_S = 20


def test_an_operation_does_not_start_after_cancellation():
    token, calls = CancellationToken(), []
    token.cancel()
    with pytest.raises(CancelledError), token.run_operation(lambda: calls.append("start"), pytest.fail):
        pass
    assert calls == []


def test_cancellation_during_start_calls_stop_after_start():
    token, calls = CancellationToken(), []
    thread = threading.Thread(target=token.cancel)

    def start():
        thread.start()
        thread.join(0.1)  # times out, because `cancel` waits for the lock
        calls.append("start")

    with token.run_operation(start, lambda: calls.append("stop")):
        thread.join(TIMEOUT_S)
        token.cancel()
    assert calls == ["start", "stop"]


def test_cancellation_does_not_stop_a_completed_operation():
    token, calls = CancellationToken(), []
    with token.run_operation(lambda: calls.append("start"), lambda: calls.append("stop")):
        pass
    token.cancel()
    assert (calls, token.is_cancelled) == (["start"], True)
