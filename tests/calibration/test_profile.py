from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.procedures import apply_output_scale
from calibration.profile import CalibrationProfile, CalibratorResult

NEW_YEAR = datetime(2026, 1, 1, tzinfo=UTC)
PROFILE = CalibrationProfile(device="card", created=NEW_YEAR, output_volts_at_full_scale=6)


def test_one_pascal_reads_94_db():
    profile = PROFILE.copy_with(microphone_mv_per_pa=50, microphone_volts_at_full_scale=2)
    recorded_dbfs = 20 * np.log10(0.05 / 2)
    assert recorded_dbfs + profile.microphone_scale.get_spl_offset_db(np.array([1000.0])) == pytest.approx(
        93.98, abs=0.01
    )
    assert PROFILE.microphone_scale is None


def test_calibrator_result_accounts_for_the_deviation_at_its_frequency():
    result = CalibratorResult(measured=NEW_YEAR, hz=250, db_spl_at_full_scale=124)
    profile = PROFILE.copy_with(calibrator=result, deviation_hz=(250, 1000), deviation_db=(2, 0))
    assert profile.microphone_scale.get_spl_offset_db(np.array([250.0, 1000])) == pytest.approx([124, 126])


def test_voltage_is_converted_to_amplitude():
    assert PROFILE.volts_to_amplitude(1.5) == 0.25


@pytest.mark.parametrize("level", [6.01, -1, np.nan])
def test_voltage_outside_the_output_range_is_rejected(level):
    with pytest.raises(CalibrationError, match="at most 6 V"):
        PROFILE.volts_to_amplitude(level)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"output_volts_at_full_scale": 1500}, "not millivolts"),
        ({"output_volts_at_full_scale": np.nan}, "implausible"),
        ({"microphone_mv_per_pa": -40, "microphone_volts_at_full_scale": 1}, "not volts or decibels"),
        ({"microphone_mv_per_pa": 10}, "volts at full scale too"),
        ({"microphone_mv_per_pa": 1000, "microphone_volts_at_full_scale": 0.01}, "input's gain"),
        ({"sense_ohms": 0}, "sense resistor"),
        ({"deviation_hz": (100, 1000), "deviation_db": (85, 90)}, "loudspeaker's response"),
        ({"deviation_hz": (1000, 100), "deviation_db": (0, 0)}, "rising"),
    ],
)
def test_an_implausible_value_is_refused_with_its_cause(fields, message):
    with pytest.raises(CalibrationError, match=message):
        PROFILE.copy_with(**fields)


def test_expiry_stops_production_until_extended_or_renewed():
    after_expiry = NEW_YEAR + timedelta(days=366)
    PROFILE.check_usable("card", NEW_YEAR + timedelta(days=364))
    with pytest.raises(CalibrationError, match="expired on 2027-01-01"):
        PROFILE.check_usable("card", after_expiry)

    extended = PROFILE.extend_validity(7, "engineer", "The voltmeter is away", after_expiry)
    extended.check_usable("card", after_expiry + timedelta(days=6))
    with pytest.raises(CalibrationError, match="expired"):
        extended.check_usable("card", after_expiry + timedelta(days=7))
    assert CalibrationProfile.model_validate_json(extended.model_dump_json()) == extended
    assert apply_output_scale(extended, "card", 6).expiry_time > datetime.now(UTC) + timedelta(days=364)


def test_renewing_the_output_does_not_renew_the_microphone():
    expired_time = datetime.now(UTC) - timedelta(days=400)
    profile = PROFILE.copy_with(calibrator=CalibratorResult(measured=expired_time, hz=1000, db_spl_at_full_scale=124))
    with pytest.raises(CalibrationError, match="expired"):
        apply_output_scale(profile, "card", 6).check_usable("card")


@pytest.mark.parametrize(("days", "user_name", "reason"), [(7, " ", "why"), (7, "who", ""), (91, "who", "why")])
def test_extension_requires_a_name_a_reason_and_a_duration_within_the_limit(days, user_name, reason):
    with pytest.raises(CalibrationError):
        PROFILE.extend_validity(days, user_name, reason, NEW_YEAR + timedelta(days=366))


def test_profile_is_valid_only_for_its_device():
    with pytest.raises(CalibrationError, match="belongs to card"):
        PROFILE.check_usable("another", NEW_YEAR)
    assert apply_output_scale(PROFILE.copy_with(sense_ohms=1), "another", 3).sense_ohms is None


def test_profile_dated_far_in_the_future_is_rejected():
    profile = CalibrationProfile(device="card", output_volts_at_full_scale=10, valid_days=30)
    profile.check_usable("card", profile.created - timedelta(days=29))
    with pytest.raises(CalibrationError, match="Set this computer's clock"):
        profile.check_usable("card", profile.created - timedelta(days=31))
