import numpy as np
import pytest

from station.analysis.measurement import Measurement
from station.analysis.result import Analysis, Curve, Problem
from station.checks.evaluation import evaluate_checks
from station.checks.proposal import LimitRule, propose_limits
from station.common.errors import StationError
from tests.station.checks.rig import (
    ALL_CHANNELS,
    copy_recipe,
    make_recipe_with_limits,
    measure_reference_units,
    measure_unit,
)

HZ = np.geomspace(100, 10_000, 225)


def make_units(*levels, unit="dB SPL"):
    maps = {"phase": np.zeros(HZ.size)}
    curves = ({"response": Curve(HZ, level + np.zeros(HZ.size), unit)} for level in levels)
    return {
        f"U{number}": Measurement(Analysis(curves=unit_curves, maps=maps)) for number, unit_curves in enumerate(curves)
    }


def get_upper_limit(proposal, hz):
    line_hz, limits = np.array(proposal.checks.response.upper).T
    return np.interp(np.log(hz), np.log(line_hz), limits)


def test_sigma_limits_are_the_mean_plus_or_minus_k_standard_deviations():
    proposal = propose_limits(make_units(88, 89, 90.0, 91, 92), LimitRule(sigmas=3))
    margin = 3 * np.sqrt(2.5)
    assert (proposal.checks.sensitivity.min, proposal.checks.sensitivity.max) == pytest.approx(
        (90 - margin, 90 + margin), abs=0.01
    )
    assert get_upper_limit(proposal, 1000) == pytest.approx(90 + margin, abs=0.01)
    assert proposal.golden[0] == "U2"


def test_widening_spreads_a_peak_along_frequency():
    peaked = make_units(90 + 10 * np.isclose(HZ, 1000))
    narrow, wide = (propose_limits(peaked, LimitRule(offset_db=2, widen_octaves=octaves)) for octaves in (0, 0.5))
    assert (get_upper_limit(narrow, 1300), get_upper_limit(wide, 1300), get_upper_limit(wide, 2000)) == pytest.approx(
        (92, 102, 92)
    )
    assert get_upper_limit(narrow, 1000) >= 101.99


def test_uncalibrated_units_get_a_floating_mask_and_no_sensitivity():
    checks = propose_limits(make_units(-20, unit="dB FS"), LimitRule(offset_db=2)).checks
    assert (checks.response.floating, checks.sensitivity) == (True, None)
    with pytest.raises(StationError, match="calibrated microphone"):
        propose_limits(make_units(-20, unit="dB FS"), LimitRule(offset_db=2), ["sensitivity"])


def test_too_few_units_are_refused():
    with pytest.raises(StationError, match="need 5 or more"):
        propose_limits(make_units(90, 91))


def test_outliers_are_reported_and_excluded_from_the_limits(phone):
    recipe = copy_recipe(phone, channels=ALL_CHANNELS)
    outliers = {fault: measure_unit(recipe, 9, fault=fault) for fault in ("weak", "reversed")}
    outliers["clipped"] = Measurement(Analysis((Problem.CLIPPED,)))
    proposal = propose_limits(measure_reference_units(recipe) | outliers)
    assert proposal.outliers.keys() == outliers.keys()
    assert "polarity" in proposal.outliers["reversed"]
    assert proposal.checks == make_recipe_with_limits(phone).checks


def test_good_units_of_other_lots_pass_the_limits(phone):
    recipe = make_recipe_with_limits(phone)
    results = [evaluate_checks(recipe.checks, measure_unit(recipe, number)) for number in range(1000, 2000, 50)]
    assert {len(unit_results) for unit_results in results} == {10}
    assert [result for unit_results in results for result in unit_results if not result.passed] == []
