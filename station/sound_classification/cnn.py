"""Qu and Cui's convolutional network on MFCC maps, reduced for a CPU, and with dropout.

It pools over time where theirs flattens, so it accepts clips of any length. Training needs JAX, and prediction only
NumPy.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.special import softmax

from station.analysis.frames import Grid
from station.analysis.result import Floats
from station.common.parallel import ProgressCallback
from station.sound_classification.examples import ExampleSet, FeatureRows, sample_evenly
from station.sound_classification.presets import ClassificationMethod
from station.sound_classification.ranking import compute_fisher_ratio

CROP_FRAMES = 128  # 3 s
MAX_CROPS = 20  # averaged for one clip's prediction
CHANNELS, COLUMN_UNITS, DENSE_UNITS = (8, 16), 64, 128
DROPOUT = 0.3
BATCH_SIZE = 32
EPOCHS, CROPS_PER_CLIP, STEP_RANGE = 50, 4, (150, 4000)  # CROPS_PER_CLIP is per epoch
LEARNING_RATE, WEIGHT_DECAY, LABEL_SMOOTHING = 3e-3, 0.05, 0.1

Layers = dict[str, Any]


def fit(examples: ExampleSet, method: ClassificationMethod, on_progress: ProgressCallback) -> Layers:
    rows, example_indices = examples.stack_training_rows(CROP_FRAMES)
    labels, class_count = examples.labels, len(examples.classes)
    scaling = {"centre": rows.mean(axis=0), "spread": rows.std(axis=0) + 1e-6}
    maps = [_scale_map(scaling, item.rows) for item in examples.items]
    moments = _compute_moments(np, np.concatenate([_extract_crops(item, 4) for item in maps]))
    scaling |= {"moment_centre": moments.mean(axis=0), "moment_spread": moments.std(axis=0) + 1e-3}

    rng = np.random.default_rng(method.seed)
    layers = _initialise_layers(rows.shape[1], moments.shape[1], class_count, rng)
    initialise_state, apply_step = _get_training_functions()
    state, step_count = (
        initialise_state(layers),
        int(np.clip(EPOCHS * CROPS_PER_CLIP * len(maps) // BATCH_SIZE, *STEP_RANGE)),
    )
    sampling_weights = 1 / np.bincount(labels)[labels]
    for step in range(step_count):
        on_progress(step, step_count)
        batch_indices = rng.choice(len(maps), BATCH_SIZE, p=sampling_weights / sampling_weights.sum())
        crops = np.stack(
            [maps[index][rng.integers(len(maps[index]) - CROP_FRAMES + 1) :][:CROP_FRAMES] for index in batch_indices]
        )
        targets = (
            np.eye(class_count)[labels[batch_indices]] * (1 - LABEL_SMOOTHING) + LABEL_SMOOTHING / class_count
        ).astype(np.float32)
        dropout_masks = [rng.random((BATCH_SIZE, len(layers[name]) - 1)) > DROPOUT for name in ("dense", "output")]
        learning_rate = LEARNING_RATE * min(20 * (step + 1) / step_count, 1 - step / step_count)
        layers, state = apply_step(
            layers,
            state,
            scaling,
            crops,
            targets,
            [np.float32(mask / (1 - DROPOUT)) for mask in dropout_masks],
            learning_rate,
        )
    trained_layers = {name: np.asarray(layer) for name, layer in layers.items()}
    return scaling | trained_layers | {"feature_weights": compute_fisher_ratio(rows, labels[example_indices])}


def predict_probabilities(arrays: Layers, clips: Sequence[FeatureRows]) -> Floats:
    """Return the class probabilities, as (clip, class)."""
    crops = (_extract_crops(_scale_map(arrays, clip), MAX_CROPS) for clip in clips)
    return softmax(
        np.array([compute_logits(np, arrays, clip_crops).mean(axis=0) for clip_crops in crops], np.float64), axis=-1
    )


def compute_logits(xp: Any, layers: Layers, crops: Any, dropout_masks: Sequence[Any] = (1, 1)) -> Any:
    """Return logits as (crop, class), for `crops` as (crop, frame, coefficient). `xp` is numpy or jax.numpy."""

    def apply_layer(name: str, values: Any) -> Any:
        return values @ layers[name][:-1] + layers[name][-1]

    cells = crops[..., None]
    for name in ("first", "second"):
        count, frames, height, _ = cells.shape
        padded = xp.pad(cells, ((0, 0), (1, 1), (1, 1), (0, 0)))
        patches = xp.concatenate(
            [padded[:, i : i + frames, j : j + height] for i in range(3) for j in range(3)], axis=3
        )
        pooled = apply_layer(name, patches).reshape(count, frames // 2, 2, height // 2, 2, -1).max(axis=(2, 4))
        cells = xp.maximum(pooled, 0)
    columns = xp.maximum(apply_layer("column", cells.reshape(*cells.shape[:2], -1)), 0)
    # The map's moments bypass the convolutions, which could not learn to preserve them from few clips.
    moments = (_compute_moments(xp, crops) - layers["moment_centre"]) / layers["moment_spread"]
    summary = xp.concatenate([columns.mean(axis=1), xp.sqrt(columns.var(axis=1) + 1e-4), moments], axis=1)
    return apply_layer("output", xp.maximum(apply_layer("dense", summary * dropout_masks[0]), 0) * dropout_masks[1])


def _compute_moments(xp: Any, crops: Any) -> Any:
    changes = [crops - crops.mean(axis=1, keepdims=True), *(crops[:, lag:] - crops[:, :-lag] for lag in (1, 4))]
    return xp.concatenate(
        [crops.mean(axis=1), *(xp.log((change * change).mean(axis=1) + 1e-3) for change in changes)], axis=1
    )


def _initialise_layers(coefficient_count: int, moment_count: int, class_count: int, rng: np.random.Generator) -> Layers:
    """Return random layers. Each is a weight matrix with its biases as the last row."""
    shapes = {
        "first": (9, CHANNELS[0]),
        "second": (9 * CHANNELS[0], CHANNELS[1]),
        "column": (coefficient_count // 4 * CHANNELS[1], COLUMN_UNITS),
        "dense": (2 * COLUMN_UNITS + moment_count, DENSE_UNITS),
        "output": (DENSE_UNITS, class_count),
    }
    return {
        name: np.pad(rng.normal(0, shape[0] ** -0.5, shape), ((0, 1), (0, 0))).astype(np.float32)
        for name, shape in shapes.items()
    }


@cache
def _get_training_functions() -> tuple[Any, Any]:
    """Return the optimiser's init function and the compiled step. Cached, so that all folds use one compilation."""
    import jax
    import optax

    adam = optax.chain(optax.scale_by_adam(), optax.add_decayed_weights(WEIGHT_DECAY))

    def apply_step(
        layers: Layers, state: Any, scaling: Layers, crops: Any, targets: Any, dropout_masks: Any, learning_rate: Any
    ) -> Any:
        def compute_loss(parameters: Layers) -> Any:
            return optax.softmax_cross_entropy(
                compute_logits(jax.numpy, scaling | parameters, crops, dropout_masks), targets
            ).mean()

        updates, state = adam.update(jax.grad(compute_loss)(layers), state, layers)
        return {name: layer - learning_rate * updates[name] for name, layer in layers.items()}, state

    return adam.init, jax.jit(apply_step)


def _scale_map(scaling: Layers, rows: FeatureRows) -> Grid:
    """Return the standardised map, repeated to at least CROP_FRAMES frames."""
    scaled = ((rows - scaling["centre"]) / scaling["spread"]).astype(np.float32)
    return np.pad(scaled, ((0, max(0, CROP_FRAMES - len(rows))), (0, 0)), "wrap")


def _extract_crops(scaled: Grid, max_count: int) -> Grid:
    starts = sample_evenly(len(scaled) - CROP_FRAMES + 1, min(max_count, 2 * len(scaled) // CROP_FRAMES))
    return scaled.take(starts[:, None] + np.arange(CROP_FRAMES), axis=0)
