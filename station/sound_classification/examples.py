"""Labelled sounds as feature rows, and their folds by source recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from station.analysis.frames import Grid
from station.analysis.result import Floats

IntArray = NDArray[np.intp]
FeatureRows = Floats | Grid  # (row, feature)

NO_FOLD = -1
MAX_CLASSES = 200


@dataclass(frozen=True, eq=False)
class Example:
    """A clip, or one row of a table."""

    name: str
    label: str
    source: str  # the recording that it was cut from
    rows: FeatureRows
    augmented_rows: FeatureRows | None = None  # degraded copies of the clip, for training only
    fold: str | None = None  # set if the data set defines folds


@dataclass(frozen=True, eq=False)
class ExampleSet:
    items: Sequence[Example]
    classes: tuple[str, ...]
    features: tuple[str, ...]
    rate_hz: int | None = None  # of feature extraction; None for a table
    notes: tuple[str, ...] = ()  # warnings about excluded input
    silent_class: str | None = None  # the class, if any, that is mostly digital silence

    @property
    def labels(self) -> IntArray:
        class_indices = {name: index for index, name in enumerate(self.classes)}
        return np.array([class_indices[item.label] for item in self.items], np.intp)

    @property
    def sources(self) -> IntArray:
        return np.unique([item.source for item in self.items], return_inverse=True)[1]

    def select_examples(self, mask: NDArray[np.bool_]) -> Self:
        return replace(self, items=[item for item, is_selected in zip(self.items, mask, strict=True) if is_selected])

    def stack_training_rows(self, max_rows_per_example: int | None = None) -> tuple[Floats, IntArray]:
        """Return up to `max_rows_per_example` evenly spaced rows of each example, and each row's example index."""
        parts: list[FeatureRows] = [
            np.vstack([item.rows, *(() if item.augmented_rows is None else item.augmented_rows)]) for item in self.items
        ]
        if max_rows_per_example:
            parts = [part[sample_evenly(len(part), max_rows_per_example)] for part in parts]
        return stack_rows(parts)

    def assign_folds(self, fold_count: int, seed: int) -> IntArray:
        """Return each example's fold index, grouped by source and stratified by class.

        A class's only source gets NO_FOLD, because holding it out would leave no training data for that class.
        """
        sources = self.sources
        source_class_counts = np.zeros((sources.max() + 1, len(self.classes)))
        np.add.at(source_class_counts, (sources, self.labels), 1)
        is_sole_source = (source_class_counts[:, np.count_nonzero(source_class_counts, axis=0) == 1] > 0).any(axis=1)
        fold_class_counts, source_folds = (
            np.zeros((fold_count, len(self.classes))),
            np.full(len(source_class_counts), NO_FOLD),
        )
        order = np.random.default_rng(seed).permutation(np.flatnonzero(~is_sole_source))
        for source in order[np.argsort(-source_class_counts[order].sum(axis=1), kind="stable")]:
            source_folds[source] = np.lexsort(
                [fold_class_counts.sum(axis=1), fold_class_counts @ source_class_counts[source]]
            )[0]
            fold_class_counts[source_folds[source]] += source_class_counts[source]
        item_folds: IntArray = source_folds[sources]
        return item_folds


def stack_rows(parts: Sequence[FeatureRows]) -> tuple[Floats, IntArray]:
    """Return the concatenated rows, and each row's index in `parts`."""
    return np.concatenate(parts, dtype=np.float64), np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def average_by_group(values: Floats, group_indices: IntArray) -> Floats:
    """Return the mean row of each group, for `group_indices` from `stack_rows`."""
    _, starts, counts = np.unique(group_indices, return_index=True, return_counts=True)
    sums = np.add.reduceat(values, starts)
    return np.asarray(sums / counts[:, None])


def sample_evenly(size: int, max_count: int) -> IntArray:
    """Return up to `max_count` evenly spaced indices in range(size)."""
    return np.linspace(0, size - 1, min(size, max_count)).round().astype(np.intp)
