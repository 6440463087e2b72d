"""Cross-validation of a classification method on held-out recordings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibration.message import Message
from station.common.errors import StationError
from station.common.keys import key, to_dict
from station.common.parallel import ProgressCallback
from station.judge.core.evaluation import Rate, estimate_rate
from station.sound_classification.examples import NO_FOLD, Example, ExampleSet, IntArray
from station.sound_classification.model import SoundModel, train_sound_model
from station.sound_classification.presets import ClassificationMethod

DEFAULT_FOLD_COUNT = 5
PROGRESS_STEPS_PER_PART = 100


@dataclass(frozen=True)
class Misclassification:
    name: str = field(metadata=key("name"))
    label: str = field(metadata=key("label"))
    predicted_class: str = field(metadata=key("taken_for"))


@dataclass(frozen=True, eq=False)
class Evaluation:
    classes: tuple[str, ...]
    confusion: IntArray  # (true class, predicted class)
    weights: dict[str, float]  # feature weights in descending order, averaged over the folds
    misclassifications: tuple[Misclassification, ...]
    sources: int
    folds: int
    notes: tuple[str, ...]

    @property
    def accuracy(self) -> Rate:
        accuracy = estimate_rate(int(self.confusion.trace()), int(self.confusion.sum()))
        assert accuracy is not None
        return accuracy

    def to_json(self) -> dict[str, Any]:
        accuracy = self.accuracy
        return {
            "accuracy": accuracy.estimate,
            "accuracy_low": accuracy.lower,
            "accuracy_high": accuracy.upper,
            "tested": accuracy.total,
            "sources": self.sources,
            "folds": self.folds,
            "classes": self.classes,
            "confusion": self.confusion.tolist(),
            "feature_weights": self.weights,
            "mistakes": [to_dict(mistake) for mistake in self.misclassifications],
            "notes": self.notes,
        }


def cross_validate(
    examples: ExampleSet,
    method: ClassificationMethod,
    fold_count: int = DEFAULT_FOLD_COUNT,
    on_progress: ProgressCallback | None = None,
) -> Evaluation:
    """Evaluate on the examples' own folds if all have one, or else on `fold_count` folds grouped by source."""
    assigned_folds = [item.fold for item in examples.items]
    notes = []
    if None not in assigned_folds and len(set(assigned_folds)) > 1:
        fold_indices = np.unique(np.array(assigned_folds), return_inverse=True)[1]
        if len(set(zip(examples.sources, fold_indices, strict=True))) > examples.sources.max() + 1:
            notes.append("The given folds split a source recording, so the accuracy may be overestimated.")
    else:
        fold_indices = examples.assign_folds(fold_count, method.seed)
    if np.all(fold_indices == NO_FOLD):
        raise StationError("No example can be held out for testing. Give each class clips from two or more recordings.")
    if untested := ", ".join(sorted({item.label for item in examples.select_examples(fold_indices == NO_FOLD).items})):
        notes.append(
            Message(t"A class's only source recording cannot be held out. Partly or wholly untested: {untested}.")
        )
    return evaluate_splits(
        examples,
        method,
        [fold_indices == fold for fold in np.unique(fold_indices[fold_indices != NO_FOLD])],
        on_progress,
        notes,
    )


def evaluate_splits(
    examples: ExampleSet,
    method: ClassificationMethod,
    test_masks: Sequence[NDArray[np.bool_]],
    on_progress: ProgressCallback | None = None,
    notes: Iterable[str] = (),
) -> Evaluation:
    """For each test mask, train on all other examples and test on the masked ones."""
    results = [
        (
            train_sound_model(
                examples.select_examples(~test_mask),
                method,
                create_partial_progress(on_progress, index, len(test_masks)),
            ),
            examples.select_examples(test_mask).items,
        )
        for index, test_mask in enumerate(test_masks)
    ]
    return build_evaluation(examples.classes, results, (*examples.notes, *notes))


def build_evaluation(
    classes: tuple[str, ...], results: Sequence[tuple[SoundModel, Sequence[Example]]], notes: tuple[str, ...]
) -> Evaluation:
    """Return the evaluation of each model on its test examples."""
    confusion, misclassifications = np.zeros((len(classes), len(classes)), np.intp), []
    for model, items in results:
        for item, predicted_index in zip(
            items, model.predict_probabilities([item.rows for item in items]).argmax(axis=1), strict=True
        ):
            confusion[classes.index(item.label), classes.index(model.classes[predicted_index])] += 1
            if model.classes[predicted_index] != item.label:
                misclassifications.append(Misclassification(item.name, item.label, model.classes[predicted_index]))
    mean = np.mean([model.arrays["feature_weights"] for model, _ in results], axis=0)
    weights = {results[0][0].features[index]: float(mean[index]) for index in np.argsort(-mean, kind="stable")}
    sources = len({item.source for _, items in results for item in items})
    return Evaluation(classes, confusion, weights, tuple(misclassifications), sources, len(results), notes)


def create_partial_progress(on_progress: ProgressCallback | None, index: int, part_count: int) -> ProgressCallback:
    """Return a progress callback for part `index` of a job with `part_count` equal parts."""
    return lambda done, total, *_: (
        on_progress(
            index * PROGRESS_STEPS_PER_PART + done * PROGRESS_STEPS_PER_PART // total,
            part_count * PROGRESS_STEPS_PER_PART,
        )
        if on_progress
        else None
    )
