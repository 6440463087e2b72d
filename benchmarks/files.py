"""Time and memory of `import`, `train` and `judge`, on a small and a large set of labelled files."""

from benchmarks.figures import Figure
from benchmarks.workspace import RECIPE, SIMULATED, run_buzzline

MAX_GROWTH_KB = 5  # per additional file: enough for its name, whereas a take needs 170 kB


def measure_figures(workspace):
    counts = small_count, large_count = workspace.size.small_label_count, workspace.size.large_label_count
    with workspace.create_scratch_directory() as small_store:
        small_import = run_buzzline(
            "import", RECIPE, workspace.get_recordings(small_count), *SIMULATED, "--store", small_store
        )
        yield from _summarise_batches("import", counts, (small_import, workspace.build_large_store()))
        with workspace.create_scratch_directory(workspace.get_large_store()) as large_store:
            for count, store in ((small_count, small_store), (large_count, large_store)):
                run = run_buzzline("train", RECIPE, "--activate", "--store", store)
                title = f"`train` with cross-validation, {count:,} labels"
                yield Figure(title, run.seconds, "s", note=f"{run.peak_mb:.0f} MB")
        judge_runs = [
            run_buzzline("judge", RECIPE, workspace.get_recordings(n), *SIMULATED, "--store", small_store)
            for n in counts
        ]
        yield from _summarise_batches("judge", counts, judge_runs)
        run = run_buzzline("verify", "--store", small_store)
        yield Figure(f"`verify`, {small_count:,} files", run.seconds, "s")


def _summarise_batches(command, counts, runs):
    for count, run in zip(counts, runs, strict=True):
        progress = "progress shown" if f" of {count}" in run.stderr else "no progress shown"
        note = f"{1000 * run.seconds / count:.1f} ms a file, {run.cpu_s / run.seconds:.1f} cores, {progress}"
        yield Figure(f"`{command}`, {count:,} files", run.seconds, "s", note=note)
    growth_kb = 1000 * (runs[1].peak_mb - runs[0].peak_mb) / (counts[1] - counts[0])
    note = f"from {runs[0].peak_mb:.0f} to {runs[1].peak_mb:.0f} MB"
    yield Figure(f"`{command}`, memory for each further file", growth_kb, "kB", MAX_GROWTH_KB, note=note)
