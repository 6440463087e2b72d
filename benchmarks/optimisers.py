"""The papers' three optimisers on the core paper's 225-8-1 network, from the same start, on simulated units.

uv run python -m benchmarks.optimisers [--picture docs/images/optimisers.png]
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks import simulated
from station.judge.core.ensemble import DEFAULT_HIDDEN_SIZE, train_network
from station.judge.core.labelled_takes import LabelledTakes
from station.judge.core.options import TrainingOptions
from station.judge.paper import build_training_set
from station.ml.optimisers import Optimiser

TARGET_MSE = 0.06268  # the mean squared error at which the core paper stopped
LABELS = {
    Optimiser.CONJUGATE_GRADIENT: "Conjugate gradient",
    Optimiser.GRADIENT_DESCENT: "Gradient descent",
    Optimiser.MOMENTUM: "Momentum, falling rate",
}


def record_convergence(labelled, optimiser):
    """Train a network, and return the loss and the CPU time in seconds after each step, as (2, step)."""
    training_set, steps = build_training_set(labelled, TrainingOptions(optimiser=optimiser)), []
    start_s = time.process_time()
    train_network(
        training_set,
        np.ones_like(training_set.is_bad),
        DEFAULT_HIDDEN_SIZE,
        0,
        1,
        lambda done, total, stage, loss: steps.append((loss, time.process_time() - start_s)),
    )
    return np.array(steps).T


def plot_losses(losses, path):
    import pyqtgraph as pg

    from ui.core.application import get_application

    get_application(offscreen=True)
    plot = pg.PlotWidget(background="w")
    plot.addLegend(offset=(-10, 10), labelTextColor="k")
    plot.setLabels(bottom="Step", left="Mean squared error")
    for (optimiser, loss), colour in zip(losses.items(), ("#0969da", "#cf222e", "#9a6700"), strict=True):
        plot.plot(loss[:300], name=LABELS[optimiser], pen=pg.mkPen(colour, width=2))
    plot.setYRange(0, 0.25)
    plot.resize(720, 360)
    plot.grab().save(str(path))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--picture", type=Path)
    options = parser.parse_args()
    labelled = LabelledTakes.from_examples(
        simulated.build_training_examples(simulated.build_line("phone", 1)[1]), seed=0
    )
    record_convergence(labelled, Optimiser.CONJUGATE_GRADIENT)  # so that importing SciPy is not timed
    print(f"| Optimiser | Steps to {TARGET_MSE} | Time to it | Loss increases | Final loss |\n|---|---|---|---|---|")
    losses = {}
    for optimiser in Optimiser:
        loss, times_s = record_convergence(labelled, optimiser)
        losses[optimiser] = loss
        reached = np.flatnonzero(loss <= TARGET_MSE)
        cells = f"{reached[0] + 1} | {1000 * times_s[reached[0]]:.0f} ms" if reached.size else "never | never"
        print(f"| {LABELS[optimiser]} | {cells} | {(np.diff(loss) > 0).sum()} of {loss.size} | {loss[-1]:.4f} |")
    if options.picture:
        plot_losses(losses, options.picture)


if __name__ == "__main__":
    main()
