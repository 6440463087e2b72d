"""Recording of unlimited length, which the audio process sends in blocks."""

import queue
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from station.audio.card.timing import CallbackRecord, DropoutDetector
from station.domain.take import Samples


class CaptureJob:
    """The stream's callback adds buffers, and another thread reads them."""

    def __init__(
        self, number: int, rate_hz: int, input_count: int, get_history: Callable[[], Sequence[CallbackRecord]]
    ) -> None:
        self.number = number
        self._rate_hz, self._input_count, self._get_history = rate_hz, input_count, get_history
        self._detector = DropoutDetector(rate_hz, get_history())
        self._unverified_buffers: list[Samples] = []  # since the last callback that was on time
        self._blocks: queue.SimpleQueue[tuple[list[Samples], bool]] = queue.SimpleQueue()

    def add_buffer(self, input_buffer: Samples, record: CallbackRecord, *, is_flagged: bool) -> None:
        """Hold late buffers until it is known whether frames were lost, so that the flag is on the affected ones."""
        self._unverified_buffers.append(input_buffer[:, : self._input_count].copy())
        self._detector.add_callback(record, in_take=True)
        glitched = is_flagged or self._detector.has_dropout
        if glitched or not self._detector.is_late:
            self._blocks.put((self._unverified_buffers, glitched))
            self._unverified_buffers = []
        if self._detector.has_dropout:  # the lag has changed permanently
            self._detector = DropoutDetector(self._rate_hz, self._get_history())

    def read_blocks(self) -> Iterator[tuple[Samples, bool]]:
        """Yield each new block as (frame, input), and whether it has lost frames."""
        while not self._blocks.empty():
            buffers, glitched = self._blocks.get()
            yield np.concatenate(buffers), glitched
