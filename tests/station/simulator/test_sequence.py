"""One simulated unit across the steps of a sequence."""

import math
from dataclasses import replace

import numpy as np
import pytest

from station.audio.devices import open_fixture
from station.common.errors import StationError
from station.domain.recipe_file import dump_recipe, find_shipped_recipes, read_recipe, validate_recipe
from station.domain.stimuli import Sweep, Tone
from station.domain.verdict import DEFECT_KINDS
from station.sequencer.sequencer import TestSequencer
from station.simulator.line import SimulatedLine
from tests.station.sequences import SEQUENCE

WOOFER = read_recipe(find_shipped_recipes()["woofer-sequence"])
LINE = SimulatedLine.from_recipe(WOOFER)
BASS_SWEEP = Sweep(start_hz=20, stop_hz=500, duration_s=0.4, level_vrms=6)


def measure_severity_db(line, unit, step_index):
    """Return the defect's loudest 10 ms re the step's noise, from two takes that differ only in the severity."""
    inaudible_unit = replace(unit, defect=replace(unit.defect, severity_db=-200))
    take, baseline = (line.simulate_take(u, step_index=step_index, event=None) for u in (unit, inaudible_unit))
    pascals = (take.microphone - baseline.microphone) * line.hardware.profile.microphone_scale.pascals_per_full_scale
    energy = np.cumsum(np.square(pascals, dtype=float))
    max_power = (energy[480:] - energy[:-480]).max() / 480
    return 10 * math.log10(max_power / line.noises_pa[step_index] ** 2) if max_power else -math.inf


def test_the_recipe_selects_the_model_and_the_default_is_not_stored(phone):
    assert SimulatedLine.from_recipe(phone).design.kind == "microspeaker"
    assert "simulator" not in dump_recipe(phone)
    for model in ("woofer", "headphone", "microspeaker", "tweeter"):
        recipe = validate_recipe(dump_recipe(phone) | {"simulator": {"model": model}}, "test")
        assert open_fixture("simulated", recipe).line.design.kind == model
        assert dump_recipe(recipe)["simulator"] == {"model": model}
    with pytest.raises(StationError, match=r"simulator\.model"):
        validate_recipe(dump_recipe(phone) | {"simulator": {"model": "horn"}}, "test")


def test_the_default_model_does_not_depend_on_the_order_or_direction_of_sweeps():
    treble = Sweep(start_hz=1000, stop_hz=5000, duration_s=0.1, level_vrms=1)
    falling = BASS_SWEEP.model_copy(update={"start_hz": 500, "stop_hz": 20})
    design = SimulatedLine(BASS_SWEEP, later_stimuli=(treble,)).design
    assert design.kind == "woofer"
    assert SimulatedLine(treble, later_stimuli=(falling,)).design == design


def test_changing_one_step_does_not_change_a_good_units_other_takes():
    edited = replace(LINE, later_stimuli=(BASS_SWEEP,))
    first, second = (line.simulate_take(line.make_unit(3)).microphone for line in (LINE, edited))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("kind", DEFECT_KINDS)
def test_true_severities_agree_with_the_takes(kind):
    units = [LINE.make_unit(number, kind, 30) for number in range(4)]
    expected_db = np.array([LINE.compute_step_severities_db(unit) for unit in units])
    measured_db = np.array([[measure_severity_db(LINE, unit, index) for index in range(3)] for unit in units])
    is_audible = np.isfinite(expected_db)
    assert expected_db.max(axis=1) == pytest.approx(30)
    assert np.all(expected_db[:, 0] < 10) if kind == "air_leak" else not is_audible[:, 0].any()
    np.testing.assert_array_equal(np.isfinite(measured_db), is_audible)
    # The force of a single impact has a standard deviation of up to 4 dB.
    assert np.mean(measured_db[is_audible] - expected_db[is_audible]) == pytest.approx(0, abs=3)


def test_an_air_leak_grows_with_the_square_of_the_level():
    loud, quiet = (Tone(frequency_hz=40, duration_s=0.4, level_vrms=level) for level in (2, 1))
    line = SimulatedLine(loud, later_stimuli=(quiet,), model="woofer")
    levels_db = line.compute_step_severities_db(line.make_unit(1, "air_leak", 30)) + 20 * np.log10(line.noises_pa)
    assert levels_db[0] - levels_db[1] == pytest.approx(40 * math.log10(2), abs=1.5)


def test_a_buzz_sounds_only_where_its_resonance_is_excited():
    falling = BASS_SWEEP.model_copy(update={"start_hz": 500, "stop_hz": 20})
    line = SimulatedLine(BASS_SWEEP, later_stimuli=(falling, Tone(frequency_hz=1000, duration_s=0.1, level_vrms=6)))
    rising_db, falling_db, tone_db = line.compute_step_severities_db(line.make_unit(1, "buzz", 30))
    assert min(rising_db, falling_db) > 22
    assert tone_db == -math.inf


@pytest.mark.parametrize("step_index", range(3))
def test_a_defect_can_be_limited_to_one_step(step_index):
    unit = LINE.draw_unit(f"rub-step{step_index + 1}-7")
    assert unit == LINE.make_unit(unit.serial, "rub", 32, step_index=step_index)
    expected_db = [32 if index == step_index else -math.inf for index in range(3)]
    assert list(LINE.compute_step_severities_db(unit)) == expected_db
    assert [measure_severity_db(LINE, unit, index) for index in range(3)] == pytest.approx(expected_db, abs=0.5)


def test_an_intermittent_contact_stays_closed_in_a_quiet_step():
    unit = LINE.make_unit(1, fault="intermittent")
    takes = [LINE.simulate_takes(u, event=None) for u in (unit, replace(unit, fault=None))]
    assert [np.array_equal(a.current, b.current) for a, b in zip(*takes, strict=True)][:2] == [True, False]


def test_the_fixture_recognises_steps_in_any_order():
    fixture = open_fixture("simulated", WOOFER)
    fixture.load_unit("good-horn-step3-1")
    peaks = [np.abs(fixture.record(LINE.signals[index], 0.06).ambient).max() for index in (1, 0, 2, 2)]
    assert [bool(peak > 2 * min(peaks)) for peak in peaks] == [False, False, True, False]


@pytest.mark.parametrize(("serial", "expected_attempts"), [("dropout-1", [2, 1, 1]), ("dropout-step2-1", [1, 2, 1])])
def test_a_transient_fault_repeats_only_its_step(store, serial, expected_attempts):
    with TestSequencer.open(store, SEQUENCE, "simulated") as sequencer:
        assert [step.attempt for step in sequencer.run(serial).decision.steps] == expected_attempts


def test_a_transient_fault_reaches_its_step_among_equal_stimuli(store):
    steps = tuple(SEQUENCE.steps[0].model_copy(update={"name": name}) for name in ("first", "second", "third"))
    recipe = validate_recipe(dump_recipe(SEQUENCE) | {"steps": [step.model_dump() for step in steps]}, "test")
    with TestSequencer.open(store, recipe, "simulated") as sequencer:
        for serial, expected_attempts in (("dropout-step2-1", [1, 2, 1]), ("dropout-step3-2", [1, 1, 2])):
            assert [step.attempt for step in sequencer.run(serial).decision.steps] == expected_attempts


@pytest.mark.parametrize("serial", ["short-1", "open-1"])
def test_the_shipped_sequence_skips_the_loud_steps_of_a_faulty_coil(store, serial):
    with TestSequencer.open(store, WOOFER, "simulated") as sequencer:
        decision = sequencer.run(serial).decision
    assert (decision.verdict, decision.reasons[0].code) == ("fail", "connection")
    assert list(decision.skipped_steps) == ["rub-buzz", "air-leak"]
