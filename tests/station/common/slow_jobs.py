"""Jobs for another process, which imports them by name."""

import os
import threading
import time

from station.common.errors import StationError


def count_items(on_progress):
    for number in range(1000):
        on_progress(number, 1000, "counting", number / 2)
    return os.getpid(), os.nice(0) if hasattr(os, "nice") else None


def loop_forever(on_progress):
    while True:
        on_progress(os.getpid(), 0)
        time.sleep(0.01)


def block_forever(on_progress):
    on_progress(os.getpid(), 0)
    threading.Event().wait()


def raise_error(on_progress):
    raise StationError("Too few labels.")


def exit_process(on_progress):
    os._exit(9)


if __name__ == "__main__":
    from station.common.background_job import run_in_subprocess

    run_in_subprocess(block_forever, lambda events: print(events[0].done, flush=True), threading.Event())
