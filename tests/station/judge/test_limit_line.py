from dataclasses import replace

import numpy as np
import pytest

from station.domain.verdict import Verdict
from station.judge.core.model import Method
from station.judge.core.options import TrainingOptions
from station.judge.decision import decide_verdict
from station.judge.limits import get_limit_line
from station.judge.training import train_judge


@pytest.fixture(scope="module")
def limit_judge(examples, phone):
    unclassified = [replace(example, defect=None) for example in examples]
    return train_judge(unclassified, phone.steps[0], phone.judge, TrainingOptions(method=Method.LIMITS))


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.999])
def test_curve_crosses_the_line_exactly_when_the_score_fails_the_unit(limit_judge, examples, threshold):
    judge, crossings = replace(limit_judge, threshold=threshold), []
    for example in examples[:80]:
        curve, line = example.analysis.curves["rub_buzz"], get_limit_line(judge, example.analysis)
        assert (line.unit, line.hz.tolist()) == (curve.unit, curve.hz.tolist())
        if (score := decide_verdict(example.analysis, judge).score) is not None:
            crossings.append((curve.db >= line.db).any())
            assert crossings[-1] == (score >= threshold)
    assert set(crossings) == {False, True}


def test_defect_past_the_end_of_the_curve_fails_and_crosses_at_the_last_point(limit_judge, factory):
    take = factory.record_take(8100)
    good = factory.analyse_take(take)
    assert decide_verdict(good, limit_judge).verdict is Verdict.PASS
    start = round((good.delay_s + 0.5 * np.log(5000 / 100) / np.log(80)) * take.rate_hz)  # at 5 kHz in the sweep
    microphone = take.microphone.copy()
    microphone[start : start + 960] += 0.002 * np.hanning(960) * np.random.default_rng(0).standard_normal(960)
    bad = factory.analyse_take(replace(take, microphone=microphone))
    (reason,) = decide_verdict(bad, limit_judge).reasons
    curve = bad.curves["rub_buzz"]
    assert (reason.code, reason.start_hz > curve.hz[-1]) == ("rub_buzz", True)
    assert curve.hz[curve.db >= get_limit_line(limit_judge, bad).db].tolist() == [curve.hz[-1]]


def test_another_method_has_no_line(limit_judge, examples):
    assert get_limit_line(replace(limit_judge, method=Method.PAPER), examples[0].analysis) is None
