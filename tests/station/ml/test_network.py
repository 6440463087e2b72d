import numpy as np
import pytest
from scipy.optimize import approx_fprime

from station.ml.network import Network, compute_squared_error, create_robust_cross_entropy, get_candidate_hidden_sizes
from station.ml.optimisers import Optimiser, minimise_objective


@pytest.mark.parametrize("loss", [compute_squared_error, create_robust_cross_entropy(0.02)])
@pytest.mark.parametrize("outputs", [1, 3])
def test_back_propagation_agrees_with_finite_differences(loss, outputs):
    rng, network = np.random.default_rng(0), Network(4, 5, outputs)
    objective = network.create_objective(
        rng.normal(size=(30, 4)), rng.integers(2, size=(30, outputs)), loss, weight_decay=0.1
    )
    weights = network.initialise_weights(rng)
    assert objective(weights)[1] == pytest.approx(approx_fprime(weights, lambda w: objective(w)[0]), abs=1e-6)


@pytest.mark.parametrize("optimiser", Optimiser)
def test_each_optimiser_learns_exclusive_or(optimiser):
    rows, targets = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1.0]]), np.array([[0], [1], [1], [0]])
    network, losses = Network(2, 4), []
    start = network.initialise_weights(np.random.default_rng(0))
    weights = minimise_objective(
        network.create_objective(rows, targets, compute_squared_error), start, optimiser, 1500, losses.append
    )
    assert ((network.compute_logits(weights, rows) > 0) == targets).all()
    assert losses[-1] < 0.01 < losses[0]


def test_conjugate_gradient_converges_on_ill_conditioned_quadratic():
    def evaluate_quadratic(weights):
        return weights @ (weights * [1, 1e-2]) / 2, weights * [1, 1e-2]

    assert minimise_objective(evaluate_quadratic, np.ones(2), Optimiser.CONJUGATE_GRADIENT, 8) == pytest.approx(
        0, abs=0.01
    )
    assert minimise_objective(evaluate_quadratic, np.ones(2), Optimiser.GRADIENT_DESCENT, 8)[1] > 0.9


def test_momentum_learning_rate_decays_linearly():
    final_weights = minimise_objective(lambda weights: (0, np.ones(1)), np.zeros(1), Optimiser.MOMENTUM, 3)
    first = 0.1 * 0.995
    second = 0.9 * first + 0.1 * 0.505
    assert final_weights[0] == pytest.approx(-(first + second + 0.9 * second + 0.1 * 0.015))


def test_candidate_hidden_sizes_follow_square_root_rule():
    assert list(get_candidate_hidden_sizes(24, 1)) == list(range(5, 16))
