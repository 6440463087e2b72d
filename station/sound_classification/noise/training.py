"""Training of a site's noise classifier on the noises that its users have labelled."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from calibration.message import Message, join_messages
from station.common.errors import StationError
from station.common.keys import from_dict, get_field_names, key, to_dict
from station.common.parallel import ProgressCallback
from station.domain.take import Samples
from station.domain.verdict import UNKNOWN
from station.sound_classification.clip_directory import list_clips
from station.sound_classification.clips import read_clip
from station.sound_classification.evaluation import create_partial_progress
from station.sound_classification.examples import NO_FOLD, Example, ExampleSet
from station.sound_classification.features import add_noise, find_loud_segments
from station.sound_classification.model import train_sound_model
from station.sound_classification.model_file import write_model
from station.sound_classification.noise.classifier import get_classifier_name, get_classifier_repository
from station.sound_classification.noise.excerpt import EXCERPT_SAMPLES, RATE_HZ, extract_excerpt_features
from station.sound_classification.noise.labels import normalise_label, read_noise_labels, read_noise_signal
from station.sound_classification.noise.simulated_examples import BUILTIN_CLASSES, simulate_examples
from station.sound_classification.presets import DEFAULT_PRESET, PRESETS
from station.sound_classification.texture import get_texture_feature_names
from station.store.store import Store
from station.store.takes import TakeFilter

CLASSIFIER_TRAINED = "namer_trained"
MIN_RECORDED_EXAMPLES = 15  # per class; from this count, its simulated examples are dropped
MAX_TAKES_PER_CLASS = 300  # the newest are used
SIMULATED_EXAMPLES_PER_CLASS = 50
MAX_EXCERPTS_PER_CLIP = 4
FOLD_COUNT = 3
AUGMENTATION_SNR_DB = (5, 25)


@dataclass(frozen=True)
class NoiseTrainingResult:
    version: int = field(metadata=key("version"))
    counts: dict[str, int] = field(metadata=key("counts"))  # recorded takes and clips, by class
    simulated_names: list[str] = field(metadata=key("simulated_names"))  # classes that still use simulated examples
    # this and the next two count the cross-validated results on recorded noises
    correct_count: int = field(metadata=key("right"))
    unknown_count: int = field(metadata=key("unknown"))
    incorrect_count: int = field(metadata=key("wrong"))
    clip_directory: str | None = field(metadata=key("clips"))  # the clip directory, if one was used
    notes: list[str] = field(metadata=key("notes"))

    def format_summary(self) -> list[str]:
        recorded = ", ".join(f"{name} ({count})" for name, count in self.counts.items()) or "-"
        lines: list[str] = [Message(t"Noise classifier {self.version} is active. Recorded examples: {recorded}.")]
        if self.correct_count + self.unknown_count + self.incorrect_count:
            lines.append(
                Message(
                    t"Held out: {self.correct_count} correct, {self.incorrect_count} incorrect, "
                    t"and {self.unknown_count} unknown."
                )
            )
        if simulated_classes := join_messages(", ", self.simulated_names):
            lines.append(
                Message(
                    t"These classes use simulated noises until each has {MIN_RECORDED_EXAMPLES} examples: "
                    t"{simulated_classes:t}."
                )
            )
        return lines


def get_last_training(store: Store, *, simulated: bool) -> NoiseTrainingResult | None:
    event = store.events.find_latest_event(get_classifier_name(simulated), [CLASSIFIER_TRAINED])
    return (
        from_dict(NoiseTrainingResult, {name: event.details[name] for name in get_field_names(NoiseTrainingResult)})
        if event
        else None
    )


def get_last_clip_directory(store: Store, *, simulated: bool) -> Path | None:
    """Return the last training's clip directory. Retraining without it would drop its classes."""
    last = get_last_training(store, simulated=simulated)
    return Path(last.clip_directory) if last and last.clip_directory else None


def train_from_labelled_noises(
    store: Store,
    *,
    simulated: bool,
    clip_directory: Path | None = None,
    user_name: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> NoiseTrainingResult:
    """Train and store a classifier, which is active from the next unit.

    `clip_directory` holds ambient recordings, with one subdirectory per class.
    """
    user_name = store.access.require_authorization(user_name)
    notes: list[str] = []
    recorded = list(_load_take_examples(store, simulated, notes, create_partial_progress(on_progress, 0, 8)))
    recorded += (
        _load_clip_examples(clip_directory, notes, create_partial_progress(on_progress, 1, 8)) if clip_directory else []
    )
    if not recorded and get_last_training(store, simulated=simulated) is None:
        raise StationError(
            "No noise has been labelled yet. Label some retests for noise, or give a directory of clips."
        )
    counts = dict(sorted(Counter(example.label for example in recorded).items()))
    simulated_classes = [
        name for name in BUILTIN_CLASSES if counts.get(name, 0) < MIN_RECORDED_EXAMPLES or name == UNKNOWN
    ]
    classes = tuple(sorted({*counts, *simulated_classes}))
    examples = ExampleSet(
        [*recorded, *simulate_examples(simulated_classes, SIMULATED_EXAMPLES_PER_CLASS)],
        classes,
        get_texture_feature_names(),
        RATE_HZ,
    )

    outcomes: Counter[str] = Counter()
    folds = np.full(len(examples.items), NO_FOLD)
    if recorded:
        folds[: len(recorded)] = replace(examples, items=recorded).assign_folds(FOLD_COUNT, 0)
    for fold in np.unique(folds[folds != NO_FOLD]):
        model = train_sound_model(
            examples.select_examples(folds != fold),
            PRESETS[DEFAULT_PRESET],
            create_partial_progress(on_progress, 4 + int(fold), 8),
        )
        for example in examples.select_examples(folds == fold).items:
            for name in (model.classify_clip(row[None]).confident_class_name for row in example.rows):
                outcomes["correct" if name == example.label else "unknown" if name == UNKNOWN else "incorrect"] += 1

    model = train_sound_model(examples, PRESETS[DEFAULT_PRESET], create_partial_progress(on_progress, 7, 8))
    version = get_classifier_repository(store.root).add_version(
        get_classifier_name(simulated), partial(write_model, model=model)
    )
    result = NoiseTrainingResult(
        version,
        counts,
        simulated_classes[:-1],  # without UNKNOWN
        outcomes["correct"],
        outcomes["unknown"],
        outcomes["incorrect"],
        str(clip_directory.absolute()) if clip_directory else None,
        notes,
    )
    store.events.log_event(
        CLASSIFIER_TRAINED, get_classifier_name(simulated), user_name, **to_dict(result) | {"notes": notes[:20]}
    )
    return result


def _load_take_examples(
    store: Store, simulated: bool, notes: list[str], on_progress: ProgressCallback
) -> Iterator[Example]:
    names = read_noise_labels(store)
    counts: Counter[str] = Counter()
    for done, (take_id, name) in enumerate(reversed(names.items())):
        on_progress(done, len(names))
        if counts[name] < MAX_TAKES_PER_CLASS and (
            take := store.takes.find_latest_take(TakeFilter(id=take_id, simulated=simulated))
        ):
            try:
                samples, rate_hz = read_noise_signal(take.path)
            except StationError as error:
                notes.append(str(error))
                continue
            counts[name] += 1
            # grouped by serial: one noise can span two takes
            yield _create_example(take_id, name, take.serial, [samples], rate_hz)


def _load_clip_examples(directory: Path, notes: list[str], on_progress: ProgressCallback) -> Iterator[Example]:
    if not directory.is_dir():
        raise StationError(t"There is no directory of clips at {directory}. Choose another, or train without one.")
    clips, warnings = list_clips(directory)
    notes += warnings
    for done, clip in enumerate(clips):
        on_progress(done, len(clips))
        name = normalise_label(clip.label)
        try:
            samples = read_clip(clip.path, RATE_HZ)
        except StationError as error:
            notes.append(str(error))
            continue
        if samples.size == 0:
            notes.append(Message(t"{clip.name} was skipped: it is silent."))
            continue
        count = int(np.clip(samples.size // (2 * EXCERPT_SAMPLES), 1, MAX_EXCERPTS_PER_CLIP))
        yield _create_example(
            clip.name, name, clip.source, find_loud_segments(samples, 2 * EXCERPT_SAMPLES, count), RATE_HZ
        )


def _create_example(name: str, label: str, source: str, sounds: list[Samples], rate_hz: int) -> Example:
    """Return an example with copies augmented by noise, to cover a more distant source."""
    rng = np.random.default_rng(list(name.encode(errors="replace")))
    noisier = [add_noise(sound, rng.uniform(*AUGMENTATION_SNR_DB), rng) for sound in sounds]
    rows, augmented_rows = (
        np.array([extract_excerpt_features(sound, rate_hz) for sound in signals]) for signals in (sounds, noisier)
    )
    return Example(name, label, source, rows, augmented_rows)
