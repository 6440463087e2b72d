"""Training, evaluation and classification, shared by the window and the command line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from calibration.message import Message, join_messages
from station.audio.files import find_audio_files
from station.common.errors import StationError
from station.common.parallel import ProgressCallback, map_in_order
from station.sound_classification.clip_directory import EXTRACTION_TIME_S, read_clip_directory
from station.sound_classification.clips import read_clip
from station.sound_classification.evaluation import (
    DEFAULT_FOLD_COUNT,
    Evaluation,
    build_evaluation,
    create_partial_progress,
    cross_validate,
)
from station.sound_classification.examples import ExampleSet
from station.sound_classification.feature_table import read_feature_rows, read_table_examples
from station.sound_classification.features import extract_rows
from station.sound_classification.model import Classification, SoundModel, check_method, train_sound_model
from station.sound_classification.model_file import has_file_signature, read_model, write_model
from station.sound_classification.presets import ClassificationMethod


def load_examples(
    source: Path,
    method: ClassificationMethod,
    label_column: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> ExampleSet:
    """Return the examples in a clip directory or a feature table, after checking that `method` supports them."""
    if not source.exists():
        raise StationError(t"There is no directory or table at {source}.")
    check_method(method, from_table=not source.is_dir())
    examples = (
        read_clip_directory(source, method, on_progress)
        if source.is_dir()
        else read_table_examples(source, label_column)
    )
    if len(examples.classes) < 2:
        text = Message(t"Training needs two or more classes, and {source} has {len(examples.classes)}.")
        raise StationError(join_messages(" ", [text, *examples.notes[:3]]))
    return examples


def train_and_save(
    source: Path,
    output_path: Path,
    method: ClassificationMethod,
    label_column: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> ExampleSet:
    """Train a model, write it to `output_path`, and return its training examples."""
    _check_output_path(output_path)
    examples = load_examples(source, method, label_column, create_partial_progress(on_progress, 0, 2))
    write_model(output_path, train_sound_model(examples, method, create_partial_progress(on_progress, 1, 2)))
    return examples


def evaluate_method(
    source: Path,
    method: ClassificationMethod,
    fold_count: int = DEFAULT_FOLD_COUNT,
    label_column: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> Evaluation:
    examples = load_examples(source, method, label_column, create_partial_progress(on_progress, 0, 2))
    return cross_validate(examples, method, fold_count, create_partial_progress(on_progress, 1, 2))


def _check_output_path(path: Path) -> None:
    """Raise StationError unless `path` is unused, empty or an existing sound model."""
    if path.is_dir():
        raise StationError(t"{path} is a directory. Give the model a file name, such as sounds.h5.")
    if path.exists() and path.stat().st_size:
        if not has_file_signature(path):
            raise StationError(t"{path} already exists, and is not a sound model. Choose another name.")
        read_model(path)


def evaluate_model(
    model: SoundModel, source: Path, label_column: str | None = None, on_progress: ProgressCallback | None = None
) -> Evaluation:
    """Return the evaluation of a trained model on the examples in `source`."""
    if source.is_dir():
        examples = read_clip_directory(source, model.method, on_progress, _get_clip_rate(model))
    else:
        if model.rate_hz is not None:
            raise StationError("This model was trained on clips. Give it a directory of clips.")
        examples, rows = read_table_examples(source, label_column), read_feature_rows(source, model.features)[1]
        items = [replace(item, rows=row[None]) for item, row in zip(examples.items, rows, strict=True)]
        examples = replace(examples, items=items)
    if not examples.items:
        raise StationError(t"{source} contains no usable examples.")
    unknown_classes = tuple(name for name in examples.classes if name not in model.classes)
    notes: list[str] = [Message(t"The model was not trained on the class {name}.") for name in unknown_classes]
    return build_evaluation(model.classes + unknown_classes, [(model, examples.items)], (*examples.notes, *notes))


def classify_files(
    model: SoundModel, files: Sequence[str], on_progress: ProgressCallback | None = None
) -> Iterator[tuple[str, Classification | StationError]]:
    """Yield each clip's name and classification. Directories are expanded to their clips.

    A model trained on a table classifies each row of the tables in `files`.
    """
    if model.rate_hz is None:
        for file in files:
            names, rows = read_feature_rows(Path(file), model.features)
            yield from zip(names, (model.classify_clip(row[None]) for row in rows), strict=True)
        return
    clips = [name for file in files for name in list(map(str, find_audio_files(Path(file)))) or [file]]
    results = map_in_order(
        partial(classify_file, model), map(Path, clips), len(clips), on_progress, item_duration_s=EXTRACTION_TIME_S
    )
    yield from zip(clips, results, strict=True)


def classify_file(model: SoundModel, path: Path) -> Classification:
    rate_hz = _get_clip_rate(model)
    samples = read_clip(path, rate_hz)
    if samples.size == 0:
        return Classification(model.silent_class, {model.silent_class: 1.0} if model.silent_class else {})
    return model.classify_clip(extract_rows(samples, rate_hz, model.method))


def _get_clip_rate(model: SoundModel) -> int:
    if model.rate_hz is None:
        raise StationError("This model was trained on a table. Give it a table with the same columns.")
    return model.rate_hz
