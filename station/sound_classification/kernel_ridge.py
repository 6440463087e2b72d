"""The default learner: kernel ridge regression on one-hot targets, with hyperparameters selected on held-out sources.

k(x, c) = exp(-gamma * sum of w_i |x_i - c_i|^power). The distance to the nearest training row gives a novelty score.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy.special import softmax

from station.analysis.result import Floats
from station.common.parallel import ProgressCallback
from station.sound_classification.examples import (
    NO_FOLD,
    ExampleSet,
    FeatureRows,
    IntArray,
    average_by_group,
    sample_evenly,
    stack_rows,
)
from station.sound_classification.presets import ClassificationMethod, Ranking
from station.sound_classification.ranking import compute_feature_weights

FOLD_COUNT = 4
MAX_SEARCH_ROWS, MAX_CENTRES = 1500, 3000
BLOCK_ROWS = 1000
MAX_Z_SCORE = 5.0  # standard deviations; limits the influence of one outlying feature
GAMMAS = (0.5, 2.0, 6.0)  # relative to the mean distance between rows
RIDGES = (0.03, 0.3)
ENSEMBLE_SIZE = 3
L2_PENALTY = 3.0  # in nats: prefer the L1 distance unless validation clearly favours L2
GAINS = np.geomspace(2, 30, 25)  # from scores to logits
DEFAULT_GAIN = 6.0
NOVELTY_QUANTILE = 0.95


@dataclass(frozen=True)
class Hyperparameters:
    power: int  # 1 for the L1 distance, 2 for the squared L2 distance
    weighted: bool
    gamma: float
    ridge: float


DEFAULT_HYPERPARAMETERS = Hyperparameters(1, False, GAMMAS[0], RIDGES[0])  # used if no source can be held out


@dataclass(frozen=True, eq=False)
class _TrainingSet:
    """The scaled training rows, and the statistics derived from them."""

    centre: Floats
    spread: Floats
    rows: Floats
    targets: Floats
    sample_weights: Floats  # inverse class frequency of each row, with a mean of 1
    importances: Floats

    @classmethod
    def from_examples(cls, examples: ExampleSet, ranking: Ranking, max_rows_per_example: int) -> _TrainingSet:
        rows, example_indices = examples.stack_training_rows(max_rows_per_example)
        labels, class_count = examples.labels[example_indices], len(examples.classes)
        centre, spread = rows.mean(axis=0), np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), np.inf)
        rows, sample_weights = _scale_rows(rows, centre, spread), 1 / np.bincount(labels)[labels]
        importances = compute_feature_weights(ranking, rows, labels, examples.sources[example_indices])
        return cls(
            centre,
            spread,
            rows,
            np.eye(class_count)[labels] - 1 / class_count,
            sample_weights / sample_weights.mean(),
            importances,
        )

    def compute_metric_weights(self, power: int, weighted: bool) -> Floats:
        """Return each feature's weight in the distance, scaled so that the mean distance between rows is 1."""
        positive_importances = self.importances.clip(0) + 1e-12
        relative_weights = (
            positive_importances / (positive_importances + 3 * positive_importances.mean())
            if weighted
            else np.ones(positive_importances.size)
        )
        pairs = self.rows[:, None][sample_evenly(len(self.rows), 40)] - self.rows[sample_evenly(len(self.rows), 41)]
        return np.asarray(relative_weights / ((np.abs(pairs) ** power).mean(axis=(0, 1)) @ relative_weights + 1e-12))


def fit(examples: ExampleSet, method: ClassificationMethod, on_progress: ProgressCallback) -> dict[str, Any]:
    settings, gain, novelty_distance = _select_hyperparameters(
        _subsample_examples(examples, method.seed), method, on_progress
    )
    training_set = _TrainingSet.from_examples(examples, method.ranking, _get_max_rows_per_example(examples))
    centres = training_set.rows[sample_evenly(len(training_set.rows), MAX_CENTRES)].astype(np.float32)
    all_metric_weights = [training_set.compute_metric_weights(setting.power, setting.weighted) for setting in settings]
    coefficients = [
        _fit_coefficients(training_set, centres, *pair, on_progress)
        for pair in zip(settings, all_metric_weights, strict=True)
    ]
    return {
        "feature_weights": training_set.importances,
        "centre": training_set.centre,
        "spread": training_set.spread,
        "centres": centres,
        "powers": np.array([setting.power for setting in settings]),
        "sharpnesses": np.array([setting.gamma for setting in settings]),
        "stretches": np.array(all_metric_weights),
        "factors": np.array(coefficients) * gain / len(settings),
        "reach": np.array(novelty_distance),
    }


def predict_probabilities(arrays: dict[str, Any], clips: Sequence[FeatureRows]) -> Floats:
    """Return the class probabilities, as (clip, class)."""
    rows, example_indices = stack_rows(clips)
    rows = _scale_rows(rows, arrays["centre"], arrays["spread"])
    logits = np.zeros((len(rows), arrays["factors"].shape[2]))
    members = (arrays[key] for key in ("powers", "sharpnesses", "stretches", "factors"))
    for (power, gamma, metric_weights, coefficients), block in product(
        zip(*members, strict=True), _split_into_blocks(len(rows))
    ):
        logits[block] += (
            np.exp(-gamma * _compute_distances(rows[block], arrays["centres"], power, metric_weights)) @ coefficients
        )
    return softmax(average_by_group(logits, example_indices), axis=-1)


def compute_novelty(arrays: dict[str, Any], rows: FeatureRows) -> float:
    """Return the clip's distance to the nearest training rows, scaled so that 95% of held-out clips are below 1."""
    scaled = _scale_rows(rows, arrays["centre"], arrays["spread"])
    return float(_compute_nearest_distances(scaled, arrays["centres"]).mean() / arrays["reach"])


def _fit_coefficients(
    training_set: _TrainingSet,
    centres: FeatureRows,
    setting: Hyperparameters,
    metric_weights: Floats,
    on_progress: ProgressCallback,
) -> Floats:
    """Return the coefficients, as (centre, class).

    With more rows than centres, all are fitted by the Nystrom method.
    """
    from scipy.linalg import solve

    def compute_kernel(rows: FeatureRows) -> Floats:
        on_progress(FOLD_COUNT, FOLD_COUNT + 1)
        return np.exp(-setting.gamma * _compute_distances(rows, centres, setting.power, metric_weights))

    if len(centres) == len(training_set.rows):
        return _solve_ridge(compute_kernel(centres), training_set, setting.ridge)
    normal = setting.ridge * compute_kernel(centres) + 1e-6 * np.eye(len(centres))
    right_hand_side = np.zeros((len(centres), training_set.targets.shape[1]))
    for block in _split_into_blocks(len(training_set.rows)):
        block_kernel = compute_kernel(training_set.rows[block])
        weighted = block_kernel.T * training_set.sample_weights[block]
        normal += weighted @ block_kernel
        right_hand_side += weighted @ training_set.targets[block]
    return np.asarray(solve(normal, right_hand_side, assume_a="sym"), np.float64)


def _select_hyperparameters(
    examples: ExampleSet, method: ClassificationMethod, on_progress: ProgressCallback
) -> tuple[list[Hyperparameters], float, float]:
    """Return the best ENSEMBLE_SIZE hyperparameters, their calibration gain, and the novelty distance."""
    folds = examples.assign_folds(FOLD_COUNT, method.seed)
    scores: dict[Hyperparameters, list[Floats]] = {}
    labels, nearest_distances = [], []
    max_rows_per_example = max(1, min(_get_max_rows_per_example(examples), MAX_CENTRES // len(examples.items)))
    for fold in np.unique(folds[folds != NO_FOLD]):
        training_set, validation_set = (
            _TrainingSet.from_examples(examples.select_examples(folds != fold), method.ranking, max_rows_per_example),
            examples.select_examples(folds == fold),
        )
        rows, example_indices = stack_rows(
            [item.rows[sample_evenly(len(item.rows), max_rows_per_example)] for item in validation_set.items]
        )
        rows = _scale_rows(rows, training_set.centre, training_set.spread)
        labels.append(validation_set.labels)
        nearest_distances.append(
            average_by_group(_compute_nearest_distances(rows, training_set.rows)[:, None], example_indices)
        )
        for setting, predictions in _search_grid(training_set, rows, method.ranking is not Ranking.NONE):
            on_progress(int(fold), FOLD_COUNT + 1)
            scores.setdefault(setting, []).append(average_by_group(predictions, example_indices))
    if not labels:
        return [DEFAULT_HYPERPARAMETERS], DEFAULT_GAIN, np.inf
    held_out = {setting: np.concatenate(parts) for setting, parts in scores.items()}
    true_labels = np.concatenate(labels)
    losses = {
        candidate: _calibrate_gain(predictions, true_labels)[0] + L2_PENALTY * (candidate.power == 2)
        for candidate, predictions in held_out.items()
    }
    best = sorted(losses, key=losses.__getitem__)[:ENSEMBLE_SIZE]
    gain = _calibrate_gain(np.mean([held_out[setting] for setting in best], axis=0), true_labels)[1]
    return best, gain, float(np.quantile(np.concatenate(nearest_distances), NOVELTY_QUANTILE)) + 1e-6


def _search_grid(training_set: _TrainingSet, rows: Floats, ranked: bool) -> Iterator[tuple[Hyperparameters, Floats]]:
    for power, weighted in product((1, 2), (False, True) if ranked else (False,)):
        metric_weights = training_set.compute_metric_weights(power, weighted)
        train_distances, test_distances = (
            _compute_distances(part, training_set.rows, power, metric_weights) for part in (training_set.rows, rows)
        )
        for gamma in GAMMAS:
            kernel, test_kernel = np.exp(-gamma * train_distances), np.exp(-gamma * test_distances)
            for ridge in RIDGES:
                yield (
                    Hyperparameters(power, weighted, gamma, ridge),
                    test_kernel @ _solve_ridge(kernel, training_set, ridge),
                )


def _calibrate_gain(scores: Floats, labels: IntArray) -> tuple[float, float]:
    """Return the minimum cross-entropy over GAINS, and its gain.

    Label smoothing avoids overconfidence on small sets.
    """
    smoothing = 1 / (len(labels) + 2)
    targets = np.eye(scores.shape[1])[labels] * (1 - smoothing) + smoothing / scores.shape[1]
    losses = [-float(np.sum(targets * np.log(softmax(gain * scores, axis=-1) + 1e-300))) for gain in GAINS]
    return min(losses), float(GAINS[np.argmin(losses)])


def _solve_ridge(kernel: Floats, training_set: _TrainingSet, ridge: float) -> Floats:
    from scipy.linalg import cho_factor, cho_solve

    regularised = kernel.copy()
    regularised[np.diag_indices_from(regularised)] += ridge / training_set.sample_weights
    return np.asarray(cho_solve(cho_factor(regularised.T, overwrite_a=True, check_finite=False), training_set.targets))


def _compute_distances(rows: FeatureRows, centres: FeatureRows, power: int, metric_weights: Floats) -> Floats:
    if power == 2:
        scaled_rows, scaled_centres = rows * np.sqrt(metric_weights), centres * np.sqrt(metric_weights)
        return np.asarray(
            (
                np.vecdot(scaled_rows, scaled_rows)[:, None]
                + np.vecdot(scaled_centres, scaled_centres)
                - 2 * scaled_rows @ scaled_centres.T
            ).clip(0)
        )
    if len(rows) <= 8:  # one clip: avoid the import time of SciPy
        return np.array(
            [np.abs(centres - row) @ metric_weights.astype(centres.dtype) for row in rows.astype(centres.dtype)]
        )
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(rows * metric_weights, centres * metric_weights, "cityblock"))


def _compute_nearest_distances(rows: FeatureRows, centres: FeatureRows) -> Floats:
    return np.asarray(_compute_distances(rows, centres, 1, np.ones(rows.shape[1]) / rows.shape[1]).min(axis=1))


def _scale_rows(rows: FeatureRows, centre: Floats, spread: Floats) -> Floats:
    return np.asarray(((rows - centre) / spread).clip(-MAX_Z_SCORE, MAX_Z_SCORE))


def _get_max_rows_per_example(examples: ExampleSet) -> int:
    """Return a row limit that includes all of a clip's segments, but only a sample of its frames."""
    return max(12, MAX_SEARCH_ROWS // len(examples.items))


def _subsample_examples(examples: ExampleSet, seed: int) -> ExampleSet:
    """Return a subset small enough for the grid search, with a limit on the examples per class."""
    rows_per_example = len(examples.stack_training_rows(_get_max_rows_per_example(examples))[0]) / len(examples.items)
    labels, mask = examples.labels, np.zeros(len(examples.items), bool)
    max_per_class, rng = (
        max(2 * FOLD_COUNT, int(MAX_SEARCH_ROWS / rows_per_example / len(examples.classes))),
        np.random.default_rng(seed),
    )
    for label in np.unique(labels):
        mask[rng.permutation(np.flatnonzero(labels == label))[:max_per_class]] = True
    return examples.select_examples(mask)


def _split_into_blocks(size: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, size, BLOCK_ROWS)]
