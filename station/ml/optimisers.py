"""The papers' three optimisers: conjugate gradient, gradient descent, and momentum with a decaying learning rate."""

from collections.abc import Callable
from enum import StrEnum

import numpy as np

from station.analysis.result import Floats
from station.ml.network import Objective

INITIAL_LEARNING_RATE, FINAL_LEARNING_RATE = 0.995, 0.015  # the linear decay of Cui, Qi and Liu
MOMENTUM = 0.9  # Conventional value; not optimised.
DESCENT_LEARNING_RATE = 0.5  # Heuristic: about the mean of the decaying rate; not optimised.


class Optimiser(StrEnum):
    CONJUGATE_GRADIENT = "cg"
    GRADIENT_DESCENT = "descent"
    MOMENTUM = "momentum"


def minimise_objective(
    objective: Objective,
    weights: Floats,
    optimiser: Optimiser,
    max_steps: int,
    on_step: Callable[[float], None] = lambda loss: None,
) -> Floats:
    """Return the weights after at most `max_steps` steps. `on_step` receives each step's loss, and may raise to cancel.

    With momentum m: velocity = m * velocity - (1 - m) * learning_rate * gradient.
    """
    if optimiser is Optimiser.CONJUGATE_GRADIENT:
        return _minimise_polak_ribiere(objective, weights, max_steps, on_step)
    momentum = MOMENTUM if optimiser is Optimiser.MOMENTUM else 0
    learning_rates = (
        np.linspace(INITIAL_LEARNING_RATE, FINAL_LEARNING_RATE, max_steps)
        if momentum
        else np.full(max_steps, DESCENT_LEARNING_RATE)
    )
    velocity = np.zeros_like(weights)
    for learning_rate in learning_rates:
        loss, gradient = objective(weights)
        on_step(loss)
        velocity = momentum * velocity - (1 - momentum) * learning_rate * gradient
        weights = weights + velocity
    return weights


def _minimise_polak_ribiere(
    objective: Objective, weights: Floats, max_steps: int, on_step: Callable[[float], None]
) -> Floats:
    # deferred: the import takes 0.3 s, and judging does not need it
    from scipy.optimize import OptimizeResult, minimize

    def report_step(intermediate_result: OptimizeResult) -> None:  # SciPy requires this parameter name
        on_step(intermediate_result.fun)

    result = minimize(
        objective, weights, jac=True, method="CG", callback=report_step, options={"maxiter": max_steps, "gtol": 1e-4}
    )
    return np.asarray(result.x)
