"""Helpers that record and store retests for noise."""

from dataclasses import replace

import numpy as np

from station.domain.verdict import Decision, Reason, Verdict
from station.sequencer.evaluator import Evaluator
from station.simulator.line import SimulatedLine
from station.store.record import RecordMetadata


def record_noisy_take(line, number, kind):
    """Return a take with a noise of type `kind`. "siren" is synthesised here, as a class that the simulator lacks."""
    take = line.simulate_take(line.make_unit(number), event=None if kind == "siren" else kind)
    if kind != "siren":
        return take
    time, rng = np.arange(take.ambient.size) / take.rate_hz, np.random.default_rng(number)
    angle = 2 * np.pi * rng.uniform(1400, 1700) * time + 40 * np.sin(2 * np.pi * rng.uniform(9, 12) * time)
    return replace(take, ambient=(take.ambient + 10 * take.ambient.std() * np.sin(angle)).astype(np.float32))


def store_noisy_takes(store, recipe, kinds, *, simulated=False):
    line, evaluator = SimulatedLine(recipe.sweep), Evaluator(recipe, None)
    for number, kind in enumerate(kinds):
        take = record_noisy_take(line, number, kind)
        decision = Decision(
            Verdict.RETEST,
            None,
            (Reason("noise", "Ambient noise"),),
            noise=evaluator.noise_classifier.classify_noise(take),
        )
        result = evaluator.combine_steps([replace(evaluator.evaluate_step(recipe.steps[0], take), decision=decision)])
        store.takes.add_take(
            evaluator.build_pending_record(result, RecordMetadata(serial=f"N{number}", simulated=simulated))
        )
