"""Benchmark sizes, and the shared stores and recordings, which are built on first use."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).parents[1]
RECIPE = "phone"
SIMULATED = ("--device", "simulated")


@dataclass(frozen=True)
class BenchmarkSize:
    small_label_count: int
    large_label_count: int
    unit_count: int  # in the long history
    cycle_count: int  # over JACK, per figure
    repeat_count: int  # of each short job


SIZES = {
    "small": BenchmarkSize(200, 400, 3_000, 8, 1),
    "medium": BenchmarkSize(725, 7_250, 30_000, 30, 3),
    "large": BenchmarkSize(725, 20_000, 1_000_000, 300, 9),
}


@dataclass(frozen=True)
class ProcessResult:
    seconds: float
    cpu_s: float  # including worker processes
    peak_mb: float  # excluding worker processes
    stdout: str
    stderr: str


def run_python(*arguments, allowed_statuses=(0,)):
    """Run Python in a child process and return its time, peak memory and output.

    Memory is polled from /proc, because the child's ru_maxrss starts at its parent's value.
    """

    def poll_memory():
        with suppress(OSError, TypeError):  # the child has exited
            while not ended.wait(0.05):
                peaks_kb.append(int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{child.pid}/status").read_text())[1]))

    peaks_kb, ended = [0], threading.Event()
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start_s = time.perf_counter()
        child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=stdout, stderr=stderr, cwd=ROOT)
        threading.Thread(target=poll_memory).start()
        _, status, usage = os.wait4(child.pid, 0)
        elapsed_s, child.returncode = time.perf_counter() - start_s, os.waitstatus_to_exitcode(status)
        ended.set()
        stdout.seek(0)
        stderr.seek(0)
        result = ProcessResult(
            elapsed_s, usage.ru_utime + usage.ru_stime, max(peaks_kb) / 1000, stdout.read(), stderr.read()
        )
    if child.returncode not in allowed_statuses:
        raise RuntimeError(f"{arguments} ended with status {child.returncode}:\n{result.stderr}")
    return result


def run_buzzline(*arguments):
    return run_python("-m", "ui.cli", *arguments, allowed_statuses=(0, 1))  # 1 means that a unit did not pass


@dataclass(frozen=True)
class BenchmarkWorkspace:
    directory: Path
    size: BenchmarkSize

    def get_demo_store(self):
        if not (store := self.directory / "demo").exists():
            self.build_demo_store()
        return store

    def build_demo_store(self):
        with build_atomically(self.directory / "demo") as store:
            return run_buzzline("demo", "--headless", "--store", store)

    def get_large_store(self):
        """Return a copy of the demo store with `size.large_label_count` more labelled units."""
        if not (store := self.directory / "large").exists():
            self.build_large_store()
        return store

    def build_large_store(self):
        with build_atomically(self.directory / "large") as store:
            _copy_store(self.get_demo_store(), store)
            return run_buzzline(
                "import", RECIPE, self.get_recordings(self.size.large_label_count), *SIMULATED, "--store", store
            )

    @contextmanager
    def create_scratch_directory(self, store=None):
        """Yield a temporary directory: empty, or a copy of `store`."""
        with tempfile.TemporaryDirectory(dir=self.directory) as directory:
            if store:
                _copy_store(store, directory)
            yield Path(directory)

    def get_recordings(self, count):
        """Return a directory of `count` WAV files in good/ and bad/.

        A large set consists of hard links to the small set, under other serials.
        """
        if not (directory := self.directory / f"recordings-{count}").exists():
            with build_atomically(directory) as staging_directory:
                if count == self.size.small_label_count:
                    _simulate_recordings(staging_directory, count)
                else:
                    _link_recordings(self.get_recordings(self.size.small_label_count), staging_directory, count)
        return directory


@contextmanager
def build_atomically(directory):
    """Yield a staging path, and rename it to `directory` once it is complete."""
    staging_directory = directory.with_name(f"{directory.name}-new")
    for stale_directory in (directory, staging_directory):
        shutil.rmtree(stale_directory, ignore_errors=True)
    yield staging_directory
    staging_directory.rename(directory)


def _copy_store(store, destination):
    def copy_file(source, target):
        (os.link if source.endswith(".h5") else shutil.copy2)(source, target)  # HDF5 files are immutable

    shutil.copytree(store, destination, copy_function=copy_file, dirs_exist_ok=True)


def _link_recordings(source_directory, directory, count):
    originals = sorted(source_directory.rglob("*.wav"), key=lambda path: path.name)
    for number, original in enumerate(islice(cycle(originals), count)):
        (label_directory := directory / original.parent.relative_to(source_directory)).mkdir(
            parents=True, exist_ok=True
        )
        os.link(original, label_directory / f"COPY{number}.wav")


def _simulate_recordings(directory, count):
    from benchmarks import simulated
    from station.common.parallel import map_in_order

    line = simulated.build_line(RECIPE, 1)[1]
    units = simulated.generate_units(
        line, 0, count, count * simulated.TRAINING_BAD_COUNT // simulated.TRAINING_UNIT_COUNT
    )
    list(map_in_order(partial(_write_recording, line, directory), units, count, item_duration_s=0.01))


def _write_recording(line, directory, unit):
    (label_directory := directory / unit.label / (unit.defect_kind or "")).mkdir(parents=True, exist_ok=True)
    write_wav(label_directory / f"{unit.serial}.wav", line.simulate_take(unit))


def write_wav(path, take):
    import numpy as np
    import soundfile

    soundfile.write(path, np.column_stack([take.microphone, take.ambient]), take.rate_hz, "PCM_24")
