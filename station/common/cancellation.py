"""Cooperative cancellation of one request."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from station.common.errors import CancelledError


class CancellationToken:
    """Thread-safe. A token is never reset, so a cancellation that precedes the work still stops it."""

    def __init__(self) -> None:
        self._event = threading.Event()
        self._lock = threading.Lock()
        self._stop_callbacks: list[Callable[[], object]] = []

    @property
    def is_cancelled(self) -> bool:
        return self._event.is_set()

    def cancel(self) -> None:
        """Mark the token as cancelled, and stop every running operation from the calling thread."""
        with self._lock:
            if not self.is_cancelled:
                self._event.set()
                for stop in self._stop_callbacks:
                    stop()

    def raise_if_cancelled(self, timeout_s: float = 0) -> None:
        """Raise CancelledError if the token is cancelled now or within `timeout_s`."""
        if self._event.wait(timeout_s):
            raise CancelledError("The test was stopped.")

    @contextmanager
    def run_operation(self, start: Callable[[], object], stop: Callable[[], object]) -> Iterator[None]:
        """Call `start`, and have `cancel` call `stop` until the block exits. Neither callback may block.

        The lock orders the two: after `cancel`, either `start` is never called, or `stop` has followed it.
        """
        with self._lock:
            self.raise_if_cancelled()
            start()
            self._stop_callbacks.append(stop)
        try:
            yield
        finally:
            with self._lock:
                self._stop_callbacks.remove(stop)


NEVER_CANCELLED = CancellationToken()  # the default for callers that only Ctrl+C interrupts
