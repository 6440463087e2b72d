"""Sensitivity bands, percent, smoothing, and residual and tone limits."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from station.analysis.measurement import Measurement
from station.analysis.result import Analysis, Curve
from station.checks.compared_curves import get_compared_curves, smooth_curve
from station.checks.evaluation import build_limit_lines, evaluate_checks
from station.checks.formatting import build_failure_reason
from station.checks.proposal import LimitRule, propose_limits
from station.common.errors import StationError
from station.domain.check_limits import RESIDUALS, TONE_CHECKS, Checks
from station.domain.recipe_file import dump_recipe, format_recipe, parse_recipe
from station.domain.verdict import Verdict
from station.recipe_editing.curve_export import write_curves
from station.simulator.ambient_noise import EVENT_KINDS, AmbientNoise
from station.simulator.line import SimulatedLine
from tests.station.checks.rig import ALL_CHANNELS, copy_recipe, make_evaluator, measure_reference_units

HZ = np.geomspace(100, 6400, 6 * 48 + 1)
SWEEP = 'name = "x"\nsweep = {start_hz = 100, stop_hz = 6400, duration_s = 1, level_vrms = 1}\n'
TONE = 'name = "x"\ntone = {frequency_hz = 500, duration_s = 0.2, level_vrms = 1}\n'
BANDS = [{"start_hz": 100, "stop_hz": 400, "min": 80}, {"start_hz": 400, "stop_hz": 1600, "max": 85}]


def make_measurement(response_db=90, thd_db=-40):
    curves = {"response": (response_db, "dB SPL"), "thd": (thd_db, "dB re fundamental")}
    return Measurement(Analysis(curves={name: Curve(HZ, db + 0 * HZ, unit) for name, (db, unit) in curves.items()}))


def test_each_sensitivity_band_has_a_result_whose_name_is_independent_of_the_order():
    measurement = make_measurement(80 + 2 * np.log2(HZ / 100))
    results = evaluate_checks(Checks(sensitivity=BANDS), measurement)
    assert [result.name for result in results] == ["sensitivity_100_400", "sensitivity_400_1600"]
    assert [result.value for result in results] == pytest.approx([82, 86])
    assert evaluate_checks(Checks(sensitivity=BANDS[::-1]), measurement) == results[::-1]
    assert build_failure_reason(results[1]).text.startswith("Sensitivity 400–1600 Hz is 86.0 dB SPL, above")


def test_a_limit_in_percent_has_its_result_reason_and_plot_in_percent():
    checks = Checks(thd={"percent": True, "upper": [[100, 4], [400, 1], [6400, 1]]})
    measurement = make_measurement(thd_db=np.where(np.isclose(HZ, 200), 20 * np.log10(0.03), -60))
    (result,) = evaluate_checks(checks, measurement)
    assert (result.value, result.upper, result.lower, result.unit) == (3, 2.5, None, "%")
    assert build_failure_reason(result).text == "THD is 3.00 % at 200 Hz, above the limit of 2.50 %"
    curve, (line,) = (
        get_compared_curves(checks, measurement.curves)["thd"],
        build_limit_lines(checks, measurement)["thd"],
    )
    assert (curve.db.max(), curve.unit, line.db.tolist(), line.unit) == (pytest.approx(3), "%", [4, 1, 1], "%")


@pytest.mark.parametrize(("smoothing", "octaves"), [("1/1", 1), ("1/3", 1 / 3), ("1/12", 1 / 12)])
def test_smoothing_is_the_mean_power_over_the_window(smoothing, octaves):
    # The mean of exp(a x) over a window of width w is exp(a x) sinh(a w / 2) / (a w / 2).
    curve, half_exponent = Curve(HZ, 12 * np.log2(HZ / 100), "dB SPL"), 1.2 * np.log(10) * octaves / 2
    expected_db = 10 * np.log10(np.sinh(half_exponent) / half_exponent)
    assert (smooth_curve(curve, smoothing).db - curve.db)[24:-24] == pytest.approx(expected_db, abs=0.002)


def test_a_mask_is_compared_with_the_smoothed_curve_that_is_plotted():
    measurement = make_measurement(90 + 10 * np.isclose(HZ, 800))
    checks = Checks(response={"smoothing": "1/3", "upper": [[100, 93], [6400, 93]]})
    (result,) = evaluate_checks(checks, measurement)
    assert result.value == pytest.approx(90 + 10 * np.log10((15 + 10) / 16))  # the window has 16 points
    assert result.value == pytest.approx(get_compared_curves(checks, measurement.curves)["response"].db.max())


def test_a_proposal_keeps_bands_percent_and_smoothing():
    existing = Checks(sensitivity=BANDS, thd={"percent": True, "smoothing": "1/6", "upper": [[100, 9], [200, 9]]})
    checks = propose_limits({"1": make_measurement()}, LimitRule(offset_db=20), ["sensitivity", "thd"], existing).checks
    assert [(band.span_hz, band.min) for band in checks.sensitivity] == [((100, 400), 70), ((400, 1600), 70)]
    assert (checks.thd.smoothing, checks.thd.percent, {limit for _, limit in checks.thd.upper}) == ("1/6", True, {10})


def test_new_keys_round_trip_and_are_omitted_unless_set():
    text = SWEEP + 'grades = ["A", "B"]\n[checks]\nh2 = {upper = [[100, -9], [200, -9]]}\n'
    assert dump_recipe(parse_recipe(text, "x"))["checks"] == {"h2": {"upper": [[100, -9], [200, -9]], "lower": []}}
    text += "grades.A.thd = {percent = true, smoothing = '1/3', upper = [[100, 1], [200, 1]]}\n"
    text += "".join(f"[[checks.sensitivity]]\nstart_hz = {100 + n}\nstop_hz = 900\nmin = 1\n" for n in range(16))
    recipe = parse_recipe(text, "x")
    assert {parse_recipe(format_recipe(recipe, template), "x") for template in ("", text)} == {recipe}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SWEEP + "checks.tone_level.min = 80", "checks.tone_level needs a tone"),
        (TONE + "checks.polarity = {}", "checks.polarity needs a sweep"),
        (TONE + "checks.tone_noise.upper = [[500, -60], [8000, -60]]", "bands run from 1000 to 20000 Hz"),
        (TONE + "checks.tone_noise.upper = [[1010, -60], [1020, -60]]", "covers no third-octave band"),
        (TONE + "checks.tone_thd = {percent = true, max = -40}", "each limit must be above 0"),
        (SWEEP + "checks.thd = {smoothing = 3, upper = [[100, -9], [200, -9]]}", "'1/24'"),
        (SWEEP + "checks.sensitivity = []", "give 1 to 16 bands"),
        (SWEEP + 2 * "[[checks.sensitivity]]\nstart_hz = 100\nstop_hz = 200\nmin = 1\n", "two bands have the same"),
    ],
)
def test_invalid_limits_are_rejected(text, message):
    with pytest.raises(StationError, match=message):
        parse_recipe(text, "x")


def test_a_tone_is_exported_with_a_row_for_its_frequency_and_each_band(tmp_path):
    curves = {
        "response": Curve(np.array([500.0]), np.array([90.0]), "dB SPL"),
        "tone_noise": Curve(np.array([1000.0, 1250.0]), np.array([-60.0, -61.0]), "dB"),
    }
    write_curves(tmp_path / "tone.csv", Measurement(Analysis(curves=curves)))
    assert list(csv.reader((tmp_path / "tone.csv").read_text().splitlines())) == [
        ["frequency (Hz)", "response (dB SPL)", "tone_noise (dB)"],
        ["500.0000", "90.0000", ""],
        ["1000.0000", "", "-60.0000"],
        ["1250.0000", "", "-61.0000"],
    ]
    with pytest.raises(StationError, match="no frequency response"):
        write_curves(tmp_path / "tone.frd", Measurement(Analysis(curves=curves)))


def decide_units(recipe, count, *defect, is_noisy=False):
    line = SimulatedLine.from_recipe(recipe)
    if is_noisy:
        line = replace(line, ambient=AmbientNoise(enclosure_loss_db=20, event_db_spl=(85, 95)))
    takes = (
        line.simulate_take(line.make_unit(1000 + 97 * n, *defect), event=EVENT_KINDS[n % 4] if is_noisy else None)
        for n in range(count)
    )
    return [make_evaluator(recipe).evaluate_takes(take).decision for take in takes]


def assert_limits_separate_defects_from_noise(recipe, defect):
    assert {decision.verdict for decision in decide_units(recipe, 6)} == {Verdict.PASS}
    assert {decision.verdict for decision in decide_units(recipe, 3, defect, 35)} == {Verdict.FAIL}
    noisy = decide_units(recipe, 8, is_noisy=True)
    assert Verdict.FAIL not in {decision.verdict for decision in noisy}
    assert sum(not all(check.passed for check in decision.checks) for decision in noisy) >= 3


def test_proposed_residual_limits_pass_other_lots_fail_a_rub_and_retest_in_noise(phone):
    recipe = copy_recipe(phone, channels=ALL_CHANNELS)
    checks = propose_limits(measure_reference_units(recipe), names=RESIDUALS).checks
    assert_limits_separate_defects_from_noise(copy_recipe(recipe, checks=checks, judge={"enabled": False}), "rub")


def test_proposed_tone_limits_pass_other_lots_fail_a_leak_and_retest_in_noise(phone):
    tone = {"frequency_hz": 500, "duration_s": 0.2, "level_vrms": phone.sweep.level_vrms}
    recipe = copy_recipe(phone, sweep=None, tone=tone)
    line, evaluator = SimulatedLine.from_recipe(recipe), make_evaluator(recipe)
    takes = {str(n): line.simulate_take(line.make_unit(n), event=None) for n in range(0, 400, 25)}
    units = {serial: evaluator.evaluate_takes(take).steps[0].measurement for serial, take in takes.items()}
    checks = propose_limits(units).checks
    assert tuple(checks.enabled) == TONE_CHECKS
    assert_limits_separate_defects_from_noise(copy_recipe(recipe, checks=checks, judge={"enabled": False}), "air_leak")
