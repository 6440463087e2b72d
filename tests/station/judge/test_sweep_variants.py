"""Every judge method, on a falling sweep with a level profile."""

from dataclasses import replace

import numpy as np
import pytest

from station.analysis.dropouts import MUTED_END
from station.analysis.stimuli import measure_take
from station.analysis.sweep import get_stimulus
from station.domain.step import Step
from station.domain.stimuli import Sweep
from station.domain.verdict import DEFECT_KINDS, Reason
from station.judge.core.model import Example, Method
from station.judge.core.options import TrainingOptions
from station.judge.decision import decide_verdict
from station.judge.perceptual.masking import get_masking_model
from station.judge.response_shape import ShapeReference
from station.judge.station_faults import find_station_fault
from station.judge.training import train_judge
from station.simulator.line import SimulatedLine

SWEEP = Sweep(start_hz=8000, stop_hz=100, duration_s=0.4, level_vrms=1.5, level_profile=((800, 0), (2000, -10)))
LINE = SimulatedLine(SWEEP, seed=3)


def analyse_unit(unit, added_samples=0):
    take = LINE.simulate_take(unit, event=None)
    return measure_take(replace(take, microphone=take.microphone + added_samples), SWEEP).analysis


@pytest.fixture(scope="module")
def judges(phone):
    units = [LINE.make_unit(5 * number, None if number % 3 else DEFECT_KINDS[number // 3 % 6]) for number in range(108)]
    examples = [Example(u.serial, u.serial, u.lot, u.label, u.defect_kind, analyse_unit(u)) for u in units]
    step = Step(name="falling", sweep=SWEEP)
    return {method: train_judge(examples, step, phone.judge, TrainingOptions(method)) for method in Method}


@pytest.mark.parametrize("method", list(Method))
def test_good_units_pass_and_defects_fail(judges, method):
    defects = [None] * 4 + ["rub", "bottoming", "air_leak"]
    analyses = [analyse_unit(LINE.make_unit(3000 + 20 * index, defect, 35)) for index, defect in enumerate(defects)]
    verdicts = [decide_verdict(analysis, judges[method]).verdict for analysis in analyses]
    assert verdicts == ["pass"] * 4 + ["fail"] * 3


@pytest.mark.parametrize("method", [Method.NETWORK, Method.LIMITS])
def test_reason_gives_the_frequencies_of_the_buzz(judges, method):
    unit, stimulus = LINE.make_unit(4000), get_stimulus(SWEEP)
    take = LINE.simulate_take(unit, event=None)
    times_s = np.arange(take.microphone.size) / take.rate_hz - analyse_unit(unit).delay_s
    envelope = np.interp(stimulus.time_to_hz(times_s), (380, 420, 520, 570), (0, 1, 1, 0))
    buzz = 0.01 * np.abs(take.microphone).max() * envelope * np.sin(14 * stimulus.time_to_phase(times_s))
    (reason,) = decide_verdict(analyse_unit(unit, buzz.astype(np.float32)), judges[method]).reasons
    assert 330 < reason.start_hz < 470 < reason.stop_hz < 650


def test_failure_inside_the_fade_out_is_a_muted_end(judges):
    analysis, judge = analyse_unit(LINE.make_unit(4001)), judges[Method.NETWORK]
    assert find_station_fault(Reason("rub_buzz", "", 100, 103, 10), analysis, judge) == MUTED_END
    assert find_station_fault(Reason("rub_buzz", "", 100, 200, 10), analysis, judge) is None


def test_masking_uses_the_fundamental_as_played():
    masking = get_masking_model(SWEEP)
    level_db = 10 * np.log10(masking.compute_fundamental_power(np.zeros(225, np.float16), 0))
    assert level_db == pytest.approx(SWEEP.get_profile_db(masking.column_hz), abs=0.3)


def test_abrupt_loss_is_a_mute_only_if_it_lasts_until_the_end_in_time():
    shape = ShapeReference.from_quantiles(SWEEP, np.zeros(225), np.zeros((4, 225)))
    assert shape.find_deviation(-15.0 * (shape.hz < 300)).code == "dropout"
    assert shape.find_deviation(-15.0 * (shape.hz > 2500)).code == "response_shape"
    assert shape.is_start_missing(-15.0 * (shape.hz > 6500))
    assert not shape.is_start_missing(-15.0 * (shape.hz < 125))
