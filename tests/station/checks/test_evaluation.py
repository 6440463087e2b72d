import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.analysis.measurement import Measurement
from station.analysis.result import Analysis, Curve
from station.checks.evaluation import build_limit_lines, evaluate_checks
from station.common.errors import StationError
from station.domain.check_limits import Checks
from station.domain.recipe_file import format_recipe, parse_recipe
from station.store.recipes import RecipeRepository
from tests.station.checks.rig import copy_recipe, make_recipe_with_limits, measure_unit

HZ = np.geomspace(100, 10_000, 201)
BAND = {"start_hz": 100, "stop_hz": 1000}


def make_measurement(db, unit="dB SPL"):
    return Measurement(Analysis(curves={"response": Curve(HZ, db + np.zeros(HZ.size), unit)}))


def evaluate_one_check(measurement, **checks):
    (result,) = evaluate_checks(Checks(**checks), measurement)
    return result


def test_mask_is_linear_over_log_frequency_and_applies_only_within_its_span():
    response_db = 90 + 8 * np.isclose(HZ, 1000) + 30 * (HZ > 6000)
    result = evaluate_one_check(
        make_measurement(response_db), response={"upper": [[250, 92], [4000, 100]], "lower": [[100, 80], [200, 80]]}
    )
    assert (result.value, result.upper, result.margin, result.hz) == pytest.approx((98, 96, -2, 1000))
    assert (result.lower, result.passed) == (None, False)


def test_mask_between_two_curve_points_is_evaluated():
    assert not evaluate_one_check(make_measurement(90), response={"upper": [[1001, 80], [1002, 80]]}).passed


@given(st.floats(-60, 120))
def test_a_floating_mask_ignores_the_level_and_is_drawn_at_it(level):
    mask, unit = (
        {"floating": True, "upper": [[100, 3], [10_000, 3]]},
        make_measurement(level + 2 * np.log10(HZ / 1000), "dB FS"),
    )
    assert evaluate_one_check(unit, response=mask).margin == pytest.approx(1)
    assert build_limit_lines(Checks(response=mask), unit)["response"][0].db == pytest.approx([level + 3] * 2)


def test_sensitivity_is_the_mean_over_log_frequency():
    result = evaluate_one_check(
        make_measurement(90 + 10 * np.log10(HZ / 100)), sensitivity=BAND | {"min": 93, "max": 96}
    )
    assert (result.value, result.margin) == pytest.approx((95, 1))


@pytest.mark.parametrize(
    "checks", [{"sensitivity": BAND | {"max": 99}}, {"response": {"upper": [[100, 99], [900, 99]]}}]
)
def test_check_that_cannot_be_evaluated_never_passes(checks):
    with pytest.raises(StationError, match="not calibrated"):
        evaluate_one_check(make_measurement(-20, "dB FS"), **checks)
    result = evaluate_one_check(make_measurement(np.where(np.arange(HZ.size) == 50, np.nan, 90)), **checks)
    assert (result.value, result.margin, result.passed) == (None, None, False)


@pytest.mark.parametrize(
    ("checks", "message"),
    [
        ({"response": {"upper": [[50, 99], [900, 99]]}}, "only from 100 to 10000 Hz"),
        ({"h5": {"upper": [[100, 0], [900, 0]]}}, "H5 is measured nowhere"),
        ({"fs_hz": {"min": 40}}, "no impedance"),
    ],
)
def test_limit_on_an_unmeasured_quantity_is_an_error(checks, message):
    with pytest.raises(StationError, match=message):
        evaluate_one_check(make_measurement(90), **checks)


@pytest.mark.parametrize("name", ["phone", "headphone", "woofer", "tweeter"])
def test_polarity_needs_no_reference_unit(tmp_path, name):
    recipe = RecipeRepository(tmp_path).load_current_recipe(name)
    assert evaluate_one_check(measure_unit(recipe, 1), polarity={}).margin > 30
    assert evaluate_one_check(measure_unit(recipe, 1, fault="reversed"), polarity={}).margin < -60
    orthogonal_polarity = {"phase_deg": (measure_unit(recipe, 1).phase_deg + 88 + 180) % 360 - 180}
    assert not any(
        evaluate_one_check(measure_unit(recipe, 1, fault=fault), polarity=orthogonal_polarity).passed
        for fault in (None, "reversed")
    )


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("[checks.thd]", "give an upper line"),
        ("[checks.thd]\nupper = [[900, 0], [100, 0]]", "must rise"),
        ("[checks.thd]\nupper = [[100, nan], [900, 0]]", "finite"),
        ("[checks.h5]\nupper = [[100, 0], [8000, 0]]", "from 100 to 4800 Hz"),
        ("[checks.fs_hz]\nmin = 700", "needs a sense resistor"),
        ("[checks.sensitivity]\nstart_hz = 500\nstop_hz = 900", "give min, max or both"),
        ('[shift_check]\ngolden_serial = "A"\nbad_serial = "a"\nevery_units = 5', "two different units"),
        ('[shift_check]\ngolden_serial = "A"\nbad_serial = "B"', "when it is due"),
    ],
)
def test_recipe_with_an_invalid_limit_is_rejected(section, message):
    header = 'name = "x"\n[sweep]\nstart_hz = 100\nstop_hz = 8000\nduration_s = 0.5\nlevel_vrms = 1\n'
    with pytest.raises(StationError, match=message):
        parse_recipe(header + section, "x")


def test_limits_round_trip_through_the_recipe_file(phone):
    recipe = copy_recipe(
        make_recipe_with_limits(phone), shift_check={"golden_serial": "G", "bad_serial": "B", "shift_starts": ["06:00"]}
    )
    assert parse_recipe(format_recipe(recipe), "x") == recipe
