"""A store with a long simulated history: startup, finding a serial, and exporting."""

from benchmarks.figures import Figure, measure_seconds
from benchmarks.history import build_history_store, sample_serials
from benchmarks.workspace import RECIPE, SIMULATED, run_buzzline
from station.store.store import Store
from station.store.takes import TakeFilter

MAX_EXPORT_MB = 500


def measure_figures(workspace):
    root = yield from build_history_store(workspace)
    unit_count = workspace.size.unit_count
    with Store(root) as store:
        take_filters = [
            TakeFilter(serial=serial, recipe=recipe)
            for serial in sample_serials(unit_count, 20)
            for recipe in (None, RECIPE)
        ]
        slowest_s = max(measure_seconds(list, store.takes.find_takes(take_filter)) for take_filter in take_filters)
        yield Figure(
            f"The station finds a serial among {unit_count:,}, slowest of {len(take_filters)}",
            1000 * slowest_s,
            "ms",
            50,
        )
    with workspace.create_scratch_directory() as directory:
        for suffix in ("csv", "parquet", "xlsx"):
            run = run_buzzline("report", RECIPE, "--export", directory / f"units.{suffix}", "--store", root)
            title = f"`report --export` to {suffix}, {unit_count:,} units"
            yield Figure(title, run.peak_mb, "MB", MAX_EXPORT_MB, note=f"in {run.seconds:.1f} s")
    run = run_buzzline("test", RECIPE, "--serial", "GOOD-1", *SIMULATED, "--store", root)
    yield Figure(f"`test`, one unit after {unit_count:,}", run.seconds, "s", 3)
