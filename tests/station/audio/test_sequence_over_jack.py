"""A three-step run through real PortAudio."""

import numpy as np
import pytest

from station.audio.devices import open_fixture
from station.sequencer.sequencer import TestSequencer
from station.simulator.line import SimulatedLine
from tests.jack.rig import JACK_IS_OPTIONAL_AND_MISSING, JackRig
from tests.station.sequences import SEQUENCE

pytestmark = pytest.mark.skipif(JACK_IS_OPTIONAL_AND_MISSING, reason="needs jackd")


def test_the_loudspeaker_answers_each_step(store):
    line = SimulatedLine.from_recipe(SEQUENCE)
    expected_takes = line.simulate_takes(line.draw_unit("good-1"), event=None)
    with JackRig(SEQUENCE) as rig:
        rig.load_unit("good-1")
        store.calibrations.add_profile(rig.profile)
        with TestSequencer(store, SEQUENCE, open_fixture(rig.device, SEQUENCE)) as sequencer:
            result = sequencer.run("good-1")
    assert [step.analysis.problems for step in result.steps] == [(), (), ()]
    assert [np.abs(step.take.microphone).max() for step in result.steps] == pytest.approx(
        [np.abs(take.microphone).max() for take in expected_takes], rel=0.02
    )
