from dataclasses import replace

import pytest

from station.audio.devices import get_simulated_profile
from station.sequencer.evaluator import Evaluator
from station.simulator.line import SimulatedLine
from station.sound_classification.noise.classifier import NoiseClassifier


@pytest.fixture
def evaluator(trained_store, phone):
    return Evaluator.from_profile(
        phone, get_simulated_profile(), trained_store.judges.load_deployed_judges(phone, simulated=True)
    )


def simulate_take(phone, event):
    line = SimulatedLine(phone.sweep, channels=phone.channels)
    return line.simulate_take(line.make_unit("N1"), event=event)


def test_only_a_noise_retest_has_a_noise_class(evaluator, phone):
    decisions = [evaluator.evaluate_takes(simulate_take(phone, event)).decision for event in ("air_gun", None)]
    assert [(decision.verdict, decision.noise) for decision in decisions] == [("retest", "air_gun"), ("pass", None)]


def test_a_corrupt_noise_classifier_only_omits_the_noise_class(evaluator, phone, tmp_path):
    (tmp_path / "classifier.h5").write_text("corrupt")
    decision = (
        replace(evaluator, noise_classifier=NoiseClassifier(tmp_path / "classifier.h5"))
        .evaluate_takes(simulate_take(phone, "air_gun"))
        .decision
    )
    assert (decision.verdict, decision.noise) == ("retest", None)
