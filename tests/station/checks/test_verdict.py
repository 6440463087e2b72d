"""Checks and judge together, live and offline."""

import json
from dataclasses import replace

import h5py
import numpy as np
import pytest
import soundfile

from station.common.errors import StationError
from station.common.keys import to_dict
from station.domain.verdict import Verdict
from station.sequencer.batch import judge_files
from station.sequencer.sequencer import TestSequencer
from station.simulator.ambient_noise import EVENT_KINDS, AmbientNoise
from station.simulator.hardware import SimulatedHardware
from station.store.analysis_loader import load_measurement
from station.store.store import Store
from station.store.takes import TakeFilter
from tests.station.checks.rig import copy_recipe, make_evaluator, make_fixture, make_line, make_recipe_with_limits

SERIALS = ("GOOD-1", "RUB-1", "WEAK-1", "REVERSED-1", "DEAD-1", "SHORTED-1")


def get_reason_codes(decision):
    return [reason.code for reason in decision.reasons]


def make_calibrated_card(store, recipe, name="card", **hardware):
    fixture = make_fixture(recipe, **hardware)
    fixture.name, fixture.simulated = name, False
    store.calibrations.add_profile(SimulatedHardware(**hardware).profile.copy_with(device=name))
    return fixture


@pytest.fixture
def real_judge(trained_store, phone):
    judge = trained_store.judges.load_judge("phone", 1).judges[0]
    trained_store.judges.activate_judge(phone, trained_store.judges.add_judge("phone", judge, simulated=False).version)


def test_without_a_judge_a_failed_check_fails_and_nothing_passes(store, phone):
    sequencer = TestSequencer(store, make_recipe_with_limits(phone), make_fixture(make_recipe_with_limits(phone)))
    good, weak, reversed_polarity, dead, shorted = (
        sequencer.run(serial).decision for serial in SERIALS if serial != "RUB-1"
    )
    assert (good.verdict, len(good.checks), good.reasons) == (Verdict.UNJUDGED, 10, ())
    assert {decision.verdict for decision in (weak, reversed_polarity, dead, shorted)} == {Verdict.FAIL}
    assert {"response", "sensitivity", "qts"} <= set(get_reason_codes(weak))
    assert get_reason_codes(reversed_polarity)[0] == "polarity"
    assert dead.reasons[0].text.startswith("Open circuit")
    assert shorted.reasons[0].text.startswith("Short circuit")


def test_the_verdict_lists_the_reasons_of_checks_and_judge_once_each(trained_store, phone):
    sequencer = TestSequencer(
        trained_store, make_recipe_with_limits(phone), make_fixture(make_recipe_with_limits(phone))
    )
    assert sequencer.run("GOOD-1").decision.verdict is Verdict.PASS
    reason_codes = get_reason_codes(sequencer.run("REVERSED-RUB-1").decision)
    assert reason_codes.count("polarity") == 1
    assert set(reason_codes) - set(make_recipe_with_limits(phone).checks.enabled)


def test_ambient_noise_gives_a_retest_and_does_not_mask_a_real_fault(phone):
    recipe = make_recipe_with_limits(phone)
    line = replace(make_line(recipe), ambient=AmbientNoise(enclosure_loss_db=5, event_db_spl=(85, 95)))

    def evaluate_units(**unit):
        takes = (line.simulate_take(line.make_unit(n, **unit), event=EVENT_KINDS[n % 4]) for n in range(12))
        return [make_evaluator(recipe).evaluate_takes(take).decision for take in takes]

    good = evaluate_units()
    assert {decision.verdict for decision in good} <= {Verdict.RETEST, Verdict.UNJUDGED}
    assert (
        sum(
            get_reason_codes(decision) == ["noise"] and not all(check.passed for check in decision.checks)
            for decision in good
        )
        >= 4
    )
    assert {decision.verdict for decision in evaluate_units(fault="weak") if decision.checks} == {Verdict.FAIL}


def test_unit_distortion_is_not_attributed_to_ambient_noise(phone):
    recipe, line = make_recipe_with_limits(phone), make_line(make_recipe_with_limits(phone))
    for number in range(6):
        unit = line.make_unit(number, "rub" if number % 2 else None, 30)
        unit = replace(unit, driver=replace(unit.driver, kms_tilt=0.5))
        decision = make_evaluator(recipe).evaluate_takes(line.simulate_take(unit, event=None)).decision
        assert (decision.verdict, "h2" in get_reason_codes(decision)) == (Verdict.FAIL, True)


def test_a_clipped_current_input_is_a_retest(store, phone):
    fixture = make_calibrated_card(store, make_recipe_with_limits(phone), current_volts_at_full_scale=0.012)
    decision = TestSequencer(store, make_recipe_with_limits(phone), fixture).run("GOOD-1").decision
    assert (decision.verdict, get_reason_codes(decision)) == (Verdict.RETEST, ["clipped"])


@pytest.mark.parametrize(
    ("missing_field", "message"), [("microphone_mv_per_pa", "dB SPL"), ("sense_ohms", "sense resistor")]
)
def test_missing_calibration_for_a_check_is_an_error_before_playback(store, phone, missing_field, message):
    fixture = make_calibrated_card(store, make_recipe_with_limits(phone))
    store.calibrations.add_profile(SimulatedHardware().profile.copy_with(device="card", **{missing_field: None}))
    with pytest.raises(StationError, match=message):
        TestSequencer(store, make_recipe_with_limits(phone), fixture)


def test_values_limits_and_margins_are_in_the_file_and_in_a_rebuilt_index(store, phone):
    recipe = make_recipe_with_limits(phone)
    result = TestSequencer(store, recipe, make_fixture(recipe)).run("GOOD-1")
    fs = next(check for check in result.decision.checks if check.name == "fs_hz")
    with h5py.File(result.record.path) as file:
        assert to_dict(fs) | {"margin": fs.margin} in json.loads(file.attrs["checks"])
        assert file["impedance"].attrs["fs_hz"] == fs.value
    assert load_measurement(result.record.path).impedance.ohms == pytest.approx(
        result.deciding_step.measurement.impedance.ohms
    )
    store.index.database.reset_index()
    with Store(store.root) as reopened_store:
        record = reopened_store.takes.find_latest_take(TakeFilter())
    assert record == result.record
    (check,) = (check for check in record.decision.checks if check.name == "fs_hz")
    assert (check.value, check.lower, check.upper) == (fs.value, recipe.checks.fs_hz.min, recipe.checks.fs_hz.max)
    assert check.margin == min(check.value - check.lower, check.upper - check.value)


@pytest.mark.parametrize("real", [False, True])
def test_offline_judging_matches_the_live_decision_without_a_device_option(
    trained_store, real_judge, phone, tmp_path, real
):
    recipe = make_recipe_with_limits(phone)
    fixture = (
        make_calibrated_card(trained_store, recipe, microphone_volts_at_full_scale=3) if real else make_fixture(recipe)
    )
    results = list(map(TestSequencer(trained_store, recipe, fixture).run, SERIALS))
    files = [tmp_path / f"{serial}.wav" for serial in SERIALS]
    for file, result in zip(files, results, strict=True):
        soundfile.write(
            file,
            np.column_stack(list(result.deciding_step.take.channels.values())),
            result.deciding_step.take.rate_hz,
            "FLOAT",
        )
    live = [result.decision for result in results]
    assert [decision.verdict for decision in live] == [Verdict.PASS] + 5 * [Verdict.FAIL]
    assert list(judge_files(trained_store, recipe, files)) == live
    assert list(judge_files(trained_store, recipe, [result.record.path for result in results])) == live


def test_absolute_limits_require_a_device_if_two_cards_are_calibrated(store, phone, recordings):
    recipe = copy_recipe(phone, checks={"sensitivity": make_recipe_with_limits(phone).checks.sensitivity})
    cards = [make_calibrated_card(store, recipe, name) for name in ("left", "right")]
    (error,) = judge_files(store, recipe, [recordings / "good" / "G00.wav"])
    assert "--device" in str(error)
    TestSequencer(store, recipe, cards[1]).run("GOOD-1")
    inferred_devices = []
    (decision,) = judge_files(
        store, recipe, [recordings / "good" / "G00.wav"], on_device_inferred=inferred_devices.append
    )
    assert (inferred_devices, decision.checks[0].passed) == (["right"], True)


def test_fixtures_whose_gains_differ_by_12_db_agree(trained_store, real_judge, phone):
    recipe, gains = make_recipe_with_limits(phone), ("output", "microphone", "loopback", "current")
    other = {key: 4 * getattr(SimulatedHardware(), key) for key in (f"{name}_volts_at_full_scale" for name in gains)}
    sequencers = [
        TestSequencer(trained_store, recipe, make_calibrated_card(trained_store, recipe, name, **hardware))
        for name, hardware in (("a", {}), ("b", other))
    ]
    for serial in ("GOOD-1", "GOOD-2", "GOOD-3", "RUB-1", "LEAK-1", "WEAK-1", "REVERSED-1"):
        first_result, second_result = (sequencer.run(serial) for sequencer in sequencers)
        assert first_result.deciding_step.take.microphone.std() == pytest.approx(
            4 * second_result.deciding_step.take.microphone.std(), rel=0.05
        )
        assert first_result.decision.verdict is second_result.decision.verdict
        assert [check.passed for check in first_result.decision.checks] == [
            check.passed for check in second_result.decision.checks
        ]
        assert (first_result.decision.verdict is Verdict.PASS) == serial.startswith("GOOD")
        first_db, second_db = (
            {name: curve.db[10:-10] for name, curve in result.deciding_step.measurement.curves.items()}
            for result in (first_result, second_result)
        )
        assert first_db["response"] == pytest.approx(second_db["response"], abs=0.1)
        assert first_db["impedance"] == pytest.approx(second_db["impedance"], rel=0.003)
        # The tolerance is 0.05 percentage points, because one card's signal-to-noise ratio is 12 dB lower.
        assert 10 ** (first_db["thd"] / 20) == pytest.approx(10 ** (second_db["thd"] / 20), rel=0.02, abs=5e-4)
