"""Examples from a directory with one subdirectory of clips per class."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from calibration.message import Message
from station.audio.files import AUDIO_SUFFIXES, find_audio_files
from station.common.errors import StationError
from station.common.parallel import ProgressCallback, map_in_order
from station.sound_classification.clips import read_clip, read_sample_rate, select_working_rate
from station.sound_classification.examples import MAX_CLASSES, Example, ExampleSet, FeatureRows
from station.sound_classification.features import MAP_FRAMING, extract_training_rows, get_feature_names
from station.sound_classification.presets import ClassificationMethod, FeatureSet
from station.sound_classification.source_recordings import infer_sources, read_clip_metadata

EXTRACTION_TIME_S = 0.03  # approximate time to extract one clip's features


@dataclass(frozen=True)
class Clip:
    path: Path
    name: str
    label: str
    source: str
    fold: str | None


def list_clips(directory: Path) -> tuple[list[Clip], list[str]]:
    """Return the clips, and warnings about files outside a class and subdirectories without sound files."""
    try:
        entries = sorted(path for path in directory.iterdir() if not path.name.startswith((".", "__MACOSX")))
    except OSError as error:
        raise StationError(t"Cannot read {directory}: {error.strerror:t}.") from error
    classes = {
        entry.name: [
            PurePosixPath(path.relative_to(directory).as_posix())
            for path in find_audio_files(entry)
            if not path.is_dir()
        ]
        for entry in entries
        if entry.is_dir()
    }
    if not any(classes.values()):
        raise StationError(t"{directory} has no subdirectories of sound files. Put each class's clips in one.")
    if sum(map(bool, classes.values())) > MAX_CLASSES:
        raise StationError(t"{directory} has more than {MAX_CLASSES} subdirectories of clips, the limit for classes.")
    metadata = read_clip_metadata(directory, [name for names in classes.values() for name in names])
    clips = [
        Clip(
            directory / name,
            str(name),
            label,
            metadata[name].get("source", inferred_source),
            metadata[name].get("fold"),
        )
        for label, names in classes.items()
        for name, inferred_source in zip(names, infer_sources(names), strict=True)
    ]
    notes: list[str] = [
        Message(t"The subdirectory {label} was skipped: it contains no sound files.")
        for label, names in classes.items()
        if not names
    ]
    if unclassified_count := sum(
        entry.suffix.lower() in AUDIO_SUFFIXES for entry in entries if entry.name not in classes
    ):
        notes.append(
            Message(t"Sound files skipped because they are not in a class subdirectory: {unclassified_count}.")
        )
    return clips, notes


def read_clip_directory(
    directory: Path,
    method: ClassificationMethod,
    on_progress: ProgressCallback | None = None,
    rate_hz: int | None = None,
) -> ExampleSet:
    """Return the examples, with a note for each unusable clip. Pass a model's `rate_hz` to test that model."""
    clips, notes = list_clips(directory)
    rates = {}
    for clip in clips:
        try:
            rates[clip] = read_sample_rate(clip.path)
        except StationError as error:
            notes.append(str(error))
    if not rates:
        raise StationError(t"No clip in {directory} can be read. The first error: {notes[-len(clips)]:t}")
    rate_hz = rate_hz or (
        MAP_FRAMING.rate_hz if method.features is FeatureSet.MAP else select_working_rate([*rates.values()])
    )

    job, items, silent_names = partial(_extract_clip_features, rate_hz, method), [], set()
    source_by_digest: dict[bytes, str] = {}  # identical clips count as one source
    results = map_in_order(
        job, [clip.path for clip in rates], len(rates), on_progress, item_duration_s=EXTRACTION_TIME_S
    )
    for clip, result in zip(rates, results, strict=True):
        if isinstance(result, StationError):
            notes.append(str(result))
            continue
        digest, rows, augmented_rows = result
        source = source_by_digest.setdefault(digest, clip.source) if digest else clip.source
        items.append(Example(clip.name, clip.label, source, rows, augmented_rows, clip.fold))
        silent_names |= set() if digest else {clip.name}
    examples = ExampleSet(items, (), get_feature_names(method.features), rate_hz, tuple(notes))
    return _drop_silent_clips(examples, silent_names, {clip.label for clip in clips})


def _extract_clip_features(
    rate_hz: int, method: ClassificationMethod, path: Path
) -> tuple[bytes, FeatureRows, FeatureRows | None]:
    """Return the samples' digest (empty for silence), the feature rows and the augmented rows."""
    samples = read_clip(path, rate_hz)
    if samples.size == 0:
        return b"", *extract_training_rows(np.zeros(1, np.float32), rate_hz, method)
    return hashlib.sha256(samples.tobytes()).digest(), *extract_training_rows(samples, rate_hz, method)


def _drop_silent_clips(examples: ExampleSet, silent_names: set[str], labels: set[str]) -> ExampleSet:
    """Return `examples` without digitally silent clips, unless exactly one class consists mostly of them."""
    sizes = Counter(item.label for item in examples.items)
    counts = Counter(item.label for item in examples.items if item.name in silent_names)
    silent_labels = [label for label, count in counts.items() if count > max(1, sizes[label] / 2)]
    silent_class = silent_labels[0] if len(silent_labels) == 1 else None
    dropped = {item.name for item in examples.items if item.name in silent_names and item.label != silent_class}
    items = [item for item in examples.items if item.name not in dropped]
    classes = sorted({item.label for item in items})
    notes: list[str] = [Message(t"{name} was skipped: it is silent.") for name in sorted(dropped)]
    notes += [
        Message(t"The class {label} was skipped: none of its clips can be used.")
        for label in sorted(labels - {*classes})
    ]
    return replace(
        examples, items=items, classes=tuple(classes), notes=(*examples.notes, *notes), silent_class=silent_class
    )
