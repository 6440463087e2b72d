from dataclasses import replace

import numpy as np
import pytest

from station.analysis.stimuli import measure_take
from station.checks.outcome import CheckOutcome
from station.domain.check_limits import Checks
from station.domain.recipe import JudgeSettings
from station.domain.step import Step
from station.domain.stimuli import Tone
from station.domain.verdict import Label, Verdict
from station.judge.core.model import Example, Method
from station.judge.core.options import TrainingOptions
from station.judge.decision import decide_verdict
from station.judge.quantile_bands import get_quantile_band
from station.judge.tone.limit_lines import get_tone_limit_lines
from station.judge.training import get_held_out_scores, train_judge
from station.simulator.ambient_noise import EVENT_KINDS, AmbientNoise
from station.simulator.line import SimulatedLine

TONE = Tone(frequency_hz=35, duration_s=0.4, level_vrms=8)
STEP = Step(name="air-leak", tone=TONE)
LINE = SimulatedLine(TONE, seed=5, model="woofer", rated_vrms=9)
OPEN_LINE = replace(LINE, ambient=AmbientNoise(enclosure_loss_db=0))
GOOD_COUNT = 40


def simulate_take(serial, defect=None, severity_db=25, event=None, line=LINE):
    return line.simulate_take(line.make_unit(serial, defect, severity_db), event=event)


def measure_tone(take):
    return measure_take(take, TONE, LINE.hardware.profile.microphone_scale)


def decide_take(take, judge):
    return decide_verdict(measure_tone(take).analysis, judge)


@pytest.fixture(scope="module")
def examples():
    defects = [None] * GOOD_COUNT + ["air_leak", "buzz"] * 8
    return [
        Example(
            f"take-{index}",
            str(index),
            None,
            Label.BAD if defect else Label.GOOD,
            defect,
            measure_tone(simulate_take(11 * index, defect, index - 25)).analysis,
        )
        for index, defect in enumerate(defects)
    ]


@pytest.fixture(scope="module")
def judges(examples):
    return {method: train_judge(examples, STEP, JudgeSettings(), TrainingOptions(method)) for method in Method}


@pytest.mark.parametrize("method", Method)
def test_every_method_separates_leaks_from_good_units(judges, examples, method):
    judge = judges[method]
    assert decide_take(simulate_take(1001), judge).verdict is Verdict.PASS
    decision = decide_take(simulate_take(1002, "air_leak"), judge)
    (reason,) = decision.reasons
    assert (decision.verdict, reason.code, decision.defect) == (Verdict.FAIL, "rub_buzz", "air_leak")
    assert 300 < reason.start_hz <= reason.stop_hz
    assert reason.excess_db > 15
    assert list(get_held_out_scores(judge)) == [example.key for example in examples]
    assert (judge.summary["good_units"], judge.summary["bad_units"]) == (GOOD_COUNT, 16)
    assert get_quantile_band(judge, "tone_noise").hz[-1] == 20_000


def test_good_units_alone_detect_a_faint_leak_and_a_rattle(examples):
    judge = train_judge(examples[:GOOD_COUNT], STEP, JudgeSettings(), TrainingOptions())
    assert decide_take(simulate_take(1001), judge).verdict is Verdict.PASS
    for defect in ("air_leak", "particle"):
        assert [reason.code for reason in decide_take(simulate_take(1003, defect, 8), judge).reasons] == ["unfamiliar"]


@pytest.mark.parametrize("method", Method)
def test_ambient_noise_neither_fails_a_good_unit_nor_passes_a_leak(judges, method):
    for conditions in [*({"event": event} for event in EVENT_KINDS), {"line": OPEN_LINE}]:
        assert decide_take(simulate_take(1004, **conditions), judges[method]).verdict is not Verdict.FAIL
        assert decide_take(simulate_take(1005, "air_leak", **conditions), judges[method]).verdict is not Verdict.PASS


def test_wrong_level_fails(judges):
    take = simulate_take(1006)
    decision = decide_take(replace(take, microphone=take.microphone / 3), judges[Method.NETWORK])
    assert (decision.verdict, [reason.code for reason in decision.reasons]) == (Verdict.FAIL, ["level"])


def test_unplugged_ambient_input_turns_a_failure_into_a_retest(judges):
    take = simulate_take(1007, "air_leak")
    decision = decide_take(replace(take, ambient=np.zeros_like(take.microphone)), judges[Method.NETWORK])
    assert (decision.verdict, decision.reasons[0].code) == (Verdict.RETEST, "ambient_input")


@pytest.mark.parametrize("name", ["tone_noise", "tone_harmonics"])
def test_mask_failure_is_a_retest_only_under_ambient_noise(judges, name):
    band = get_quantile_band(judges[Method.LIMITS], name)
    upper = [(hz, db + 8) for hz, db in zip(band.hz.tolist(), band.upper_db.tolist(), strict=True) if hz >= 1000]
    step = Step(name="air-leak", tone=TONE, checks=Checks.model_validate({name: {"upper": upper}}))

    def get_codes(take):
        outcome = CheckOutcome.from_measurement(step, take, measure_tone(take))
        return [[reason.code for reason in reasons] for reasons in (outcome.failure_reasons, outcome.retest_reasons)]

    assert get_codes(simulate_take(1008)) == [[], []]
    assert get_codes(simulate_take(1008, "air_leak")) == [[name], []]
    assert get_codes(simulate_take(1008, event="air_gun")) == [[], ["noise"]]
    assert get_codes(simulate_take(1008, line=OPEN_LINE)) == [[], ["noise"]]


@pytest.mark.parametrize(("name", "curve_name"), [("tone_level", "response"), ("tone_thd", "thd")])
def test_value_far_outside_its_range_fails_under_ambient_noise(name, curve_name):
    take = simulate_take(1009, event="air_gun")
    measurement = measure_tone(take)
    checks = Checks.model_validate({name: {"max": float(measurement.curves[curve_name].db[0]) - 3}})
    outcome = CheckOutcome.from_measurement(Step(name="air-leak", tone=TONE, checks=checks), take, measurement)
    assert [reason.code for reason in outcome.failure_reasons] == [name]


@pytest.mark.parametrize("threshold", [0.1, 0.999])
def test_a_curve_crosses_the_limit_line_exactly_when_the_score_fails_the_unit(judges, examples, threshold):
    judge, crossings = replace(judges[Method.LIMITS], threshold=threshold), []
    for analysis in (example.analysis for example in examples):
        if (score := decide_verdict(analysis, judge).score) is not None:
            lines = get_tone_limit_lines(judge, analysis)
            crossings.append(any((analysis.curves[name].db >= line.db).any() for name, line in lines.items()))
            assert crossings[-1] == (score >= threshold)
    assert set(crossings) == {False, True}
    assert get_tone_limit_lines(judges[Method.NETWORK], examples[0].analysis) == {}
