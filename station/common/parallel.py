"""An ordered parallel map with bounded memory, and the progress callback type."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import batched
from typing import TYPE_CHECKING, Any, Protocol

from station.common.errors import StationError

if TYPE_CHECKING:
    from multiprocessing.queues import Queue

MIN_POOL_WORK_S = 1.5  # a worker process takes about 0.5 s to start
CHUNK_DURATION_S = 0.04
MAX_WORKERS = 8

_job: Callable[[Any], Any]


class ProgressCallback(Protocol):
    """The progress callback of every long operation. It may raise CancelledError to stop the operation."""

    def __call__(self, done: int, total: int, stage: str = "", loss: float | None = None, /) -> None:
        """Report that `done` of `total` items of `stage` are complete. `loss` is the latest of network `done`."""


def map_in_order[Item, Result](
    job: Callable[[Item], Result],
    items: Iterable[Item],
    item_count: int,
    on_progress: ProgressCallback | None = None,
    *,
    item_duration_s: float,
) -> Iterator[Result | StationError]:
    """Yield each item's result, or the StationError that it raised. `job` must be picklable.

    `item_duration_s` is the approximate time per item. It determines the chunk size, and whether a pool is used.
    """
    worker_count = min(os.process_cpu_count() or 1, MAX_WORKERS)
    if (
        worker_count > 1
        and item_count * item_duration_s >= MIN_POOL_WORK_S
        and not multiprocessing.current_process().daemon
    ):
        results = _map_in_pool(job, items, worker_count, max(1, round(CHUNK_DURATION_S / item_duration_s)))
    else:
        results = (_call_capturing_error(job, item) for item in items)
    for done, result in enumerate(results, 1):
        if on_progress:
            on_progress(done, item_count)
        yield result


def offset_progress(on_progress: ProgressCallback | None, offset: int, total_count: int) -> ProgressCallback | None:
    """Return a callback that reports a subtask's progress as part of `total_count`, starting at `offset`."""
    return on_progress and (lambda done_count, *_: on_progress(offset + done_count, total_count))


def bind_to_parent_process() -> None:
    """Make this child process ignore SIGINT, and exit when its parent exits."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _map_in_pool[Item, Result](
    job: Callable[[Item], Result], items: Iterable[Item], worker_count: int, chunk_size: int
) -> Iterator[Result | StationError]:
    # Process.start() blocks until the child has read its arguments, and forever if the child dies first. The job may
    # exceed the pipe buffer, so it is sent through a queue. This also lets the workers import their libraries
    # concurrently.
    context, pickled_job = multiprocessing.get_context("spawn"), pickle.dumps(job)
    job_queue: Queue[bytes] = context.Queue()
    job_queue.cancel_join_thread()
    for _ in range(worker_count):
        job_queue.put(pickled_job)
    pool = ProcessPoolExecutor(worker_count, context, _initialise_worker, (job_queue,))
    pending: deque[Future[list[Result | StationError]]] = deque()
    try:
        for chunk in batched(items, chunk_size, strict=False):
            pending.append(pool.submit(_run_chunk, chunk))
            if len(pending) > 3 * worker_count:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor as error:
        raise StationError("A worker process terminated unexpectedly, possibly out of memory. Try again.") from error
    finally:
        pool.shutdown(cancel_futures=True)
        job_queue.close()


def _initialise_worker(job_queue: Queue[bytes]) -> None:
    from threadpoolctl import threadpool_limits

    global _job
    bind_to_parent_process()
    _job = pickle.loads(job_queue.get())
    threadpool_limits(1)  # after unpickling, because it affects only loaded libraries


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_chunk(chunk: Iterable[Any]) -> list[Any]:
    return [_call_capturing_error(_job, item) for item in chunk]


def _call_capturing_error[Item, Result](job: Callable[[Item], Result], item: Item) -> Result | StationError:
    try:
        return job(item)
    except StationError as error:
        return error
