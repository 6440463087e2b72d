"""The network of Guo Yecai and Hou Kun: an azimuth classifier pretrained as stacked sparse denoising autoencoders.

This module imports JAX, so check for the extra `deep` first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from station.common.parallel import ProgressCallback
from station.direction.examples import DirectionExamples
from station.direction.model import CLASS_COUNT, Layer, create_soft_labels
from station.domain.take import Samples

BATCH_SIZE = 256
MIN_STEPS = 500  # for the classifier; a small training set gets more epochs
NOISE_ROWS = 4096  # drawn once and resampled, as fresh noise would double the training time
CORRUPTION_NOISE_RATIO = 0.5  # standard deviation of an autoencoder's input noise, over that of its input
TARGET_ACTIVATION = 0.2  # the mean activation that the KL sparsity term targets
SPARSITY_WEIGHT = 0.1

# Arguments: the parameters, Gaussian noise shaped like the first array's batch, and a batch of each array.
Loss = Callable[..., jax.Array]


@dataclass(frozen=True)
class TrainingConfig:
    hidden_sizes: tuple[int, ...] = (256, 256, 256)
    pretraining_epochs: int = 2  # for each autoencoder, and for their stack; 0 starts from random weights
    epochs: int = 15
    learning_rate: float = 0.008
    input_noise: float = 0.5  # as CORRUPTION_NOISE_RATIO, for training the classifier
    weight_decay: float = 0.02


def train_layers(
    examples: DirectionExamples, config: TrainingConfig, seed: int = 0, on_progress: ProgressCallback | None = None
) -> tuple[Layer, ...]:
    """Return the trained layers, with the input scaling folded into the first. `on_progress` counts epochs."""
    mean, spread = examples.inputs.mean(axis=0), np.maximum(examples.inputs.std(axis=0), 0.02)
    inputs = (examples.inputs - mean) / spread
    rng, epoch_counter = np.random.default_rng(seed), count(1)
    epochs = max(config.epochs, MIN_STEPS // max(len(inputs) // BATCH_SIZE, 1))
    total = epochs + config.pretraining_epochs * (len(config.hidden_sizes) + 1)
    trainer = _Trainer(config, rng, lambda: on_progress(next(epoch_counter), total) if on_progress else None)
    layers = [
        _initialise_layer(*sizes, rng) for sizes in pairwise((inputs.shape[1], *config.hidden_sizes, CLASS_COUNT))
    ]
    if config.pretraining_epochs:
        layers[:-1] = _pretrain_layers(layers[:-1], inputs, trainer)

    def compute_classification_loss(
        layers: list[Any], noise: jax.Array, inputs: jax.Array, targets: jax.Array
    ) -> jax.Array:
        logits = _encode_inputs(layers[:-1], inputs + config.input_noise * noise) @ layers[-1][0] + layers[-1][1]
        return jnp.mean(optax.softmax_cross_entropy(logits, targets))

    layers = trainer.run(compute_classification_loss, layers, epochs, inputs, create_soft_labels(examples.azimuths_deg))
    (weights, biases), *remaining_layers = ((np.asarray(weights), np.asarray(biases)) for weights, biases in layers)
    return (weights / spread[:, None], biases - (mean / spread) @ weights), *remaining_layers


@dataclass(frozen=True)
class _Trainer:
    """AdamW on shuffled batches, with a linear warm-up and cosine decay of the learning rate."""

    config: TrainingConfig
    rng: np.random.Generator
    after_epoch: Callable[[], object]

    def run(self, loss: Loss, parameters: Any, epochs: int, *arrays: Samples) -> Any:
        size = len(arrays[0])
        batch = min(BATCH_SIZE, size)
        steps = epochs * (size // batch)
        learning_rate = optax.warmup_cosine_decay_schedule(
            self.config.learning_rate / 10, self.config.learning_rate, steps // 10, steps
        )
        optimiser = optax.adamw(learning_rate, weight_decay=self.config.weight_decay)

        @jax.jit
        def apply_step(parameters: Any, state: Any, *batches: jax.Array) -> tuple[Any, Any]:
            gradients = jax.grad(loss)(parameters, *batches)
            updates, state = optimiser.update(gradients, state, parameters)
            return optax.apply_updates(parameters, updates), state

        state = optimiser.init(parameters)
        noise = self.rng.standard_normal((NOISE_ROWS, arrays[0].shape[1]), np.float32)
        for _ in range(epochs):
            for rows in self.rng.permutation(size)[: size - size % batch].reshape(-1, batch):
                noise_batch = noise[self.rng.integers(NOISE_ROWS, size=batch)]
                parameters, state = apply_step(parameters, state, noise_batch, *(array[rows] for array in arrays))
            jax.block_until_ready(parameters)  # type: ignore[no-untyped-call]
            self.after_epoch()
        return parameters


def _pretrain_layers(layers: list[Any], inputs: Samples, trainer: _Trainer) -> list[Any]:
    """Return `layers` after greedy layer-wise autoencoder training, and fine-tuning of the whole stack."""
    epochs, codes, stack = trainer.config.pretraining_epochs, inputs, []
    for depth, layer in enumerate(layers):
        loss = _create_reconstruction_loss(float(codes.std()), SPARSITY_WEIGHT, logistic_output=depth > 0)
        stack += trainer.run(loss, [(layer, np.zeros(len(layer[0]), np.float32))], epochs, codes)
        codes = np.asarray(_encode_inputs([stack[-1][0]], jnp.asarray(codes)))
    stack = trainer.run(
        _create_reconstruction_loss(float(inputs.std()), 0, logistic_output=False), stack, epochs, inputs
    )
    return [layer for layer, _ in stack]


def _create_reconstruction_loss(spread: float, sparsity: float, *, logistic_output: bool) -> Loss:
    """Return the denoising loss of a stack of (layer, decoder biases) with tied weights.

    loss = MSE / spread^2 + sparsity * mean over units of KL(TARGET_ACTIVATION, mean activation)
    """

    def compute_loss(stack: list[Any], noise: jax.Array, clean: jax.Array) -> jax.Array:
        reconstruction = code = _encode_inputs(
            [layer for layer, _ in stack], clean + CORRUPTION_NOISE_RATIO * spread * noise
        )
        for depth, ((weights, _), biases) in reversed(list(enumerate(stack))):
            reconstruction = reconstruction @ weights.T + biases
            reconstruction = jax.nn.sigmoid(reconstruction) if depth or logistic_output else reconstruction
        mean_activation = jnp.clip(code.mean(axis=0), 1e-4, 1 - 1e-4)
        divergence = TARGET_ACTIVATION * jnp.log(TARGET_ACTIVATION / mean_activation) + (
            1 - TARGET_ACTIVATION
        ) * jnp.log((1 - TARGET_ACTIVATION) / (1 - mean_activation))
        return jnp.mean(jnp.square(reconstruction - clean)) / spread**2 + sparsity * divergence.mean()

    return compute_loss


def _encode_inputs(layers: Sequence[Any], inputs: jax.Array) -> jax.Array:
    for weights, biases in layers:
        inputs = jax.nn.sigmoid(inputs @ weights + biases)
    return inputs


def _initialise_layer(input_size: int, output_size: int, rng: np.random.Generator) -> Layer:
    """Return a layer with Glorot uniform weights and zero biases."""
    limit = np.sqrt(6 / (input_size + output_size))
    return rng.uniform(-limit, limit, (input_size, output_size)).astype(np.float32), np.zeros(output_size, np.float32)
