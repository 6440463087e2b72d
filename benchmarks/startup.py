"""Wall time of commands from process start to exit, and of the window until it is ready to test."""

import time
from statistics import median

from benchmarks import simulated
from benchmarks.figures import Figure
from benchmarks.workspace import RECIPE, SIMULATED, run_buzzline, run_python, write_wav

WINDOW_SCRIPT = """
import time
import ui.shell.app
from ui.cli.main import main

def print_time_when_ready(window, original=ui.shell.app.collect_garbage_on_this_thread):
    window.context.controller_adapter.opened.connect(lambda: (window.repaint(), print(time.time()), window.close()))
    window.context.controller_adapter.failed.connect(window.close)
    original(window)

ui.shell.app.collect_garbage_on_this_thread = print_time_when_ready
main()
"""


def measure_figures(workspace):
    def time_command(title, target, *arguments):
        runs = [run_buzzline(*arguments) for _ in range(workspace.size.repeat_count if target else 1)]
        return _summarise_runs(title, target, runs)

    yield time_command("`--help`", 0.3, "--help")
    yield _summarise_runs("`demo --headless`, the first time", 15, [workspace.build_demo_store()])
    with (
        workspace.create_scratch_directory(workspace.get_demo_store()) as root,
        workspace.create_scratch_directory() as directory,
    ):
        store_options, take_path = ("--store", root), directory / "take.wav"
        for duration_s, rate_hz, target in ((10, 192_000, None), (0.5, 48_000, 1)):
            recipe, line = simulated.build_line(RECIPE, 1, duration_s=duration_s, sample_rate_hz=rate_hz)
            write_wav(take_path, line.simulate_take(line.draw_unit("good"), event=None))
            sweep = ("--sweep", recipe.sweep.start_hz, recipe.sweep.stop_hz, duration_s)
            stimulus_options = ("--recipe", RECIPE) if target else sweep
            yield time_command(
                f"`analyse`, {duration_s} s at {rate_hz / 1000:g} kHz",
                target,
                "analyse",
                take_path,
                *stimulus_options,
                *store_options,
            )
        yield time_command("`judge`, one file", None, "judge", RECIPE, take_path, *SIMULATED, *store_options)
        yield time_command("`test`, one unit", None, "test", RECIPE, "--serial", "GOOD-1", *SIMULATED, *store_options)
        yield time_command("`report`", None, "report", RECIPE, *store_options)
        yield _summarise_runs(
            "`report --pdf`", None, [run_buzzline("report", RECIPE, "--pdf", directory / "report.pdf", *store_options)]
        )
        yield Figure(
            "Window painted and ready to test", median(_measure_window_ready_s(root) for _ in range(3)), "s", 3
        )


def _summarise_runs(title, target, runs):
    note = f"{median(run.cpu_s for run in runs):.2f} s of CPU time"
    return Figure(title, median(run.seconds for run in runs), "s", target, note=note)


def _measure_window_ready_s(store):
    start_s = time.time()
    return float(run_python("-c", WINDOW_SCRIPT, "window", RECIPE, *SIMULATED, "--store", store).stdout) - start_s
