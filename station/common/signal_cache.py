"""A cache of the models and filters that are derived from a signal, whose memory is proportional to its length."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache, partial, wraps
from typing import Any, Concatenate, cast

MAX_VARIANT_COUNT = 4  # of one function's results for one signal, which differ in the other arguments


class SignalCache[Signal: Hashable]:
    """Caches function results by signal, and evicts all results of the least recently used signal together.

    It holds at most `max_signal_count` signals with `max_sample_count` samples in total, or one longer signal.
    """

    def __init__(self, count_samples: Callable[[Signal], int], max_signal_count: int, max_sample_count: int) -> None:
        self._count_samples = count_samples
        self._max_signal_count, self._max_sample_count = max_signal_count, max_sample_count
        self._entries: OrderedDict[Signal, dict[object, Callable[..., Any]]] = OrderedDict()
        self._lock = threading.Lock()

    def memoize[**P, T](self, build: Callable[Concatenate[Signal, P], T]) -> Callable[Concatenate[Signal, P], T]:
        """Return `build` with cached results. Its first argument is the signal, and the others must be hashable."""

        @wraps(build, updated=())
        def get_result(signal: Signal, /, *args: P.args, **kwargs: P.kwargs) -> T:
            entry = self._get_entry(signal)
            if build not in entry:
                entry[build] = lru_cache(MAX_VARIANT_COUNT)(partial(build, signal))
            return cast("T", entry[build](*args, **kwargs))

        return get_result

    def _get_entry(self, signal: Signal) -> dict[object, Callable[..., Any]]:
        with self._lock:
            if signal not in self._entries:
                max_other_samples = self._max_sample_count - self._count_samples(signal)
                while self._entries and (
                    len(self._entries) >= self._max_signal_count
                    or sum(map(self._count_samples, self._entries)) > max_other_samples
                ):
                    self._entries.popitem(last=False)
                self._entries[signal] = {}
            self._entries.move_to_end(signal)
            return self._entries[signal]
