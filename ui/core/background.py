"""A background thread whose results are delivered on the GUI thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from station.common.errors import StationError
from station.common.job_errors import convert_job_error


@dataclass
class JobHandle:
    """Setting `discarded` prevents a queued job from starting, and suppresses a running job's callbacks."""

    discarded: bool = False


class BackgroundWorker(QObject):
    """Runs jobs in order on one thread. A job must not access widgets: it returns a value or calls `post_callback`."""

    _callback_posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(max_workers=1)
        self._closed = False
        self._jobs_by_key: dict[str, JobHandle] = {}
        self._callback_posted.connect(self._invoke_callback, Qt.ConnectionType.QueuedConnection)

    def submit_job[T](
        self,
        function: Callable[[], T],
        on_result: Callable[[T], object],
        on_error: Callable[[StationError], object],
        *,
        replacement_key: str | None = None,
    ) -> JobHandle:
        """Run `function`, then call `on_result` or `on_error` on the GUI thread.

        An earlier job with the same `replacement_key` is discarded.
        """
        job = JobHandle()
        if replacement_key is not None:
            self.discard_job(replacement_key)
            self._jobs_by_key[replacement_key] = job

        def run_job() -> None:
            if job.discarded:
                return
            try:
                callback = partial(on_result, function())
            except Exception as error:
                callback = partial(on_error, convert_job_error(error))
            self.post_callback(lambda: job.discarded or callback())

        if not self._closed:
            self._executor.submit(run_job)
        return job

    def discard_job(self, replacement_key: str) -> None:
        """Discard the job that was submitted with `replacement_key`."""
        self._jobs_by_key.pop(replacement_key, JobHandle()).discarded = True

    def post_callback(self, callback: Callable[[], object]) -> None:
        """Schedule `callback` on the GUI thread. Thread-safe."""
        self._callback_posted.emit(callback)

    def close(self) -> None:
        """Wait for the submitted jobs, so that no write is lost, and suppress their callbacks."""
        self._closed = True
        self._executor.shutdown()

    def _invoke_callback(self, callback: Callable[[], object]) -> None:
        if not self._closed:
            callback()
