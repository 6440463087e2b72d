"""A BP network with one output per class. A clip's probabilities are the mean over its rows."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy.special import softmax

from station.analysis.result import Floats
from station.common.parallel import ProgressCallback
from station.ml.network import Network, compute_softmax_cross_entropy, get_candidate_hidden_sizes
from station.ml.optimisers import Optimiser, minimise_objective
from station.sound_classification.examples import ExampleSet, FeatureRows, IntArray, average_by_group, stack_rows
from station.sound_classification.presets import ClassificationMethod, Learner, Ranking
from station.sound_classification.ranking import compute_feature_weights

MAX_TRAINING_ROWS = 6000  # over all clips; adjacent frames are redundant
VALIDATION_FOLD_COUNT = 6  # one fold validates, which approximates Deng's 70:15 split
FEATURE_FRACTIONS = (0.5, 0.75, 1.0)  # of the ranked features
MOMENTUM_STEPS, CONJUGATE_STEPS = 1500, 150
WEIGHT_DECAY = 1e-3


def compute_tanh_error(logits: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Return (tanh(logits) - targets)^2 / 2, and its gradient with respect to `logits`."""
    outputs = np.tanh(logits)
    return (outputs - targets) ** 2 / 2, (outputs - targets) * (1 - outputs**2)


def fit(examples: ExampleSet, method: ClassificationMethod, on_progress: ProgressCallback) -> dict[str, Any]:
    """Return the model's arrays. The feature count, and the hidden size if unset, are selected on held-out sources."""
    rows, example_indices = examples.stack_training_rows(max(1, MAX_TRAINING_ROWS // len(examples.items)))
    labels, sources, class_count = (
        examples.labels[example_indices],
        examples.sources[example_indices],
        len(examples.classes),
    )
    sizes = [method.hidden] if method.hidden else get_candidate_hidden_sizes(rows.shape[1], class_count)[::2]
    candidates = list(product(FEATURE_FRACTIONS if method.ranking is not Ranking.NONE else [1.0], sizes))
    is_validation = (examples.assign_folds(VALIDATION_FOLD_COUNT, method.seed) == 0)[example_indices]
    best = candidates[-1]
    if len(candidates) > 1 and is_validation.any():
        importances, losses = (
            compute_feature_weights(
                method.ranking, rows[~is_validation], labels[~is_validation], sources[~is_validation]
            ),
            [],
        )
        for done, candidate in enumerate(candidates):
            on_progress(done, len(candidates) + 1)
            candidate_arrays = _train_network(
                rows[~is_validation], labels[~is_validation], class_count, importances, *candidate, method
            )
            probabilities = average_by_group(
                _predict_rows(candidate_arrays, rows[is_validation]), example_indices[is_validation]
            )
            held_out_indices = np.unique(example_indices[is_validation])
            held_out_labels = examples.labels[held_out_indices]
            errors = probabilities - np.eye(class_count)[held_out_labels]
            losses.append(np.square(errors).sum())
        best = candidates[int(np.argmin(losses))]
    on_progress(len(candidates), len(candidates) + 1)
    return _train_network(
        rows, labels, class_count, compute_feature_weights(method.ranking, rows, labels, sources), *best, method
    )


def predict_probabilities(arrays: dict[str, Any], clips: Sequence[FeatureRows]) -> Floats:
    """Return the class probabilities, as (clip, class)."""
    rows, example_indices = stack_rows(clips)
    return average_by_group(_predict_rows(arrays, rows), example_indices)


def _train_network(
    rows: Floats,
    labels: IntArray,
    class_count: int,
    importances: Floats,
    feature_fraction: float,
    hidden_size: int,
    method: ClassificationMethod,
) -> dict[str, Any]:
    feature_indices = np.sort(
        np.argsort(-importances, kind="stable")[: max(1, round(feature_fraction * importances.size))]
    )
    rows, uses_momentum = rows[:, feature_indices], method.learner is Learner.MOMENTUM
    if uses_momentum:  # Cui's min-max scaling to [-1, 1], which suits tanh neurons
        centre, spread = (rows.max(axis=0) + rows.min(axis=0)) / 2, np.ptp(rows, axis=0) / 2
    else:
        centre, spread = rows.mean(axis=0), rows.std(axis=0)
    spread = np.where(np.ptp(rows, axis=0) > 0, spread, np.inf)
    network, targets = Network(feature_indices.size, hidden_size, class_count), np.eye(class_count)[labels]
    scaled, start = (rows - centre) / spread, network.initialise_weights(np.random.default_rng(method.seed))
    if uses_momentum:
        objective = network.create_objective(scaled, 2 * targets - 1, compute_tanh_error)
        weights = minimise_objective(objective, start, Optimiser.MOMENTUM, MOMENTUM_STEPS)
    else:
        objective = network.create_objective(scaled, targets, compute_softmax_cross_entropy, WEIGHT_DECAY)
        weights = minimise_objective(objective, start, Optimiser.CONJUGATE_GRADIENT, CONJUGATE_STEPS)
    return {
        "feature_weights": importances,
        "kept": feature_indices,
        "centre": centre,
        "spread": spread,
        "shape": np.array([feature_indices.size, hidden_size, class_count]),
        "tanh_outputs": np.array(uses_momentum),
        "weights": weights,
    }


def _predict_rows(arrays: dict[str, Any], rows: Floats) -> Floats:
    scaled = (rows[:, arrays["kept"]] - arrays["centre"]) / arrays["spread"]
    logits = Network(*arrays["shape"].tolist()).compute_logits(arrays["weights"], scaled)
    if not arrays["tanh_outputs"]:
        return softmax(logits, axis=-1)
    outputs = 1 + np.tanh(logits) + 1e-9 * softmax(logits, axis=-1)
    return np.asarray(outputs / outputs.sum(axis=1, keepdims=True))
