"""Export of a take's recording and residual as WAV files."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import soundfile

from station.common.errors import StationError
from station.common.file_io import translate_write_errors
from station.domain.recipe import Recipe
from station.store.record import StoredTake
from station.store.store import Store
from station.store.takes import TakeFilter
from station.training.playback import compute_peak, load_audio, normalise_for_playback
from station.training.review_queue import build_review_queue


class ExportedFile(NamedTuple):
    step_name: str
    signal_name: str
    path: Path


def export_wav_files(
    store: Store, recipe: Recipe, take: StoredTake, output_directory: Path, step_name: str | None = None
) -> list[ExportedFile]:
    """Write the recording and residual of `take` and of a reference unit, for `step_name` or for every step.

    File names use the take id and the step's number, because a serial or a step's name may not be a valid file name.
    """
    results = take.decision.steps
    if not (indices := [index for index, result in enumerate(results) if step_name in (None, result.name)]):
        names = ", ".join(result.name for result in results)
        raise StationError(t"The measurement of {take.serial} has no step '{step_name}'. Select one of: {names}.")
    summary = build_review_queue(store, recipe, simulated=take.simulated).reference_take
    reference = store.takes.find_latest_take(TakeFilter(id=summary.id)) if summary else None
    files = []
    for index in indices:
        sources = {"": (take.path, index)}
        for step in recipe.steps:
            reference_index = reference.find_step_index(step) if reference else None
            if reference and reference_index is not None and take.find_step_index(step) == index:
                sources["good_"] = reference.path, reference_index
        stem = f"{take.id}-{index + 1:02}" if len(results) > 1 or take.decision.skipped_steps else take.id
        files += [
            ExportedFile(results[index].name, *written) for written in _write_signals(sources, output_directory, stem)
        ]
    return files


def _write_signals(
    sources: dict[str, tuple[Path, int]], output_directory: Path, stem: str
) -> Iterator[tuple[str, Path]]:
    """Write each (take path, step index) in `sources` at a common gain, and yield the signal names and paths."""
    for signal_name in ("take", "residual"):
        signals = {
            prefix + signal_name: load_audio(*source, residual=signal_name == "residual")
            for prefix, source in sources.items()
        }
        max_peak = max(compute_peak(samples) for samples, _ in signals.values())
        for name, (samples, rate_hz) in signals.items():
            path = output_directory / f"{stem}-{name}.wav"
            with translate_write_errors(path):
                output_directory.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    soundfile.write(
                        file, normalise_for_playback(samples, rate_hz, max_peak), rate_hz, "PCM_24", format="WAV"
                    )
            yield name, path
