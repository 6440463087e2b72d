import multiprocessing
import os
import subprocess
import sys
import threading

import pytest

from station.common import background_job
from station.common.errors import CancelledError, StationError
from tests.station.common import slow_jobs


def test_job_runs_at_low_priority_and_delivers_every_progress_event():
    events = []
    pid, niceness = background_job.run_in_subprocess(slow_jobs.count_items, events.extend, threading.Event())
    assert events == [(index, 1000, "counting", index / 2) for index in range(1000)]
    assert pid != os.getpid()
    assert niceness is None or niceness == min(os.nice(0) + background_job.NICENESS, 19)


@pytest.mark.parametrize(("job", "timeout_s"), [(slow_jobs.loop_forever, 1000), (slow_jobs.block_forever, 0.1)])
def test_cancel_ends_responsive_and_blocked_jobs(job, timeout_s, monkeypatch):
    monkeypatch.setattr(background_job, "CANCEL_TIMEOUT_S", timeout_s)
    cancelled = threading.Event()
    with pytest.raises(CancelledError):
        background_job.run_in_subprocess(job, lambda _: cancelled.set(), cancelled)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    ("job", "message"), [(slow_jobs.raise_error, "Too few labels"), (slow_jobs.exit_process, "terminated")]
)
def test_job_failure_raises_station_error(job, message):
    with pytest.raises(StationError, match=message):
        background_job.run_in_subprocess(job, print, threading.Event())


def test_the_process_dies_with_its_parent():
    with subprocess.Popen([sys.executable, "-m", slow_jobs.__name__], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        assert parent.communicate(timeout=30)[0] == b""  # the pipe stays open while the child lives
