"""The callbacks' timing through real PortAudio, with JACK's flags hidden as WASAPI hides them."""

import json
import subprocess
import sys

import pytest

from station.domain.recipe import Recipe
from station.domain.stimuli import Sweep
from tests.jack.rig import JACK_IS_OPTIONAL_AND_MISSING, ROOT, JackRig

pytestmark = pytest.mark.skipif(JACK_IS_OPTIONAL_AND_MISSING, reason="needs jackd")


def test_timing_finds_a_stalled_callback_and_the_true_rate():
    sweep = Sweep(start_hz=100, stop_hz=8000, duration_s=0.25, level_vrms=1.5)
    with JackRig(Recipe(name="phone", sweep=sweep)) as rig:
        command = [sys.executable, "-m", "tests.jack.unflagged", rig.device]
        result = json.loads(subprocess.check_output(command, cwd=ROOT, timeout=100))
    assert result == {"clean": False, "stalled": True, "after": False, "rate_hz": 48_000}
