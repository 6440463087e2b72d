import numpy as np
import pytest
import soundfile

from station.domain.recipe_file import format_recipe
from tests.station.checks.rig import ALL_CHANNELS, copy_recipe, make_line
from tests.station.sequencer.test_shift import SHIFT_CHECK


@pytest.fixture
def recipe_file(tmp_path, phone):
    def write_recipe(**sections):
        (tmp_path / "phone.toml").write_text(format_recipe(copy_recipe(phone, **sections)))
        return tmp_path / "phone.toml"

    return write_recipe


def test_limits_from_tested_units_become_the_recipes_next_version(buzzline, recipe_file):
    def run_test(recipe, serial, *options):
        return buzzline("test", recipe, "--device", "simulated", "--serial", serial, "--json", *options)

    run_test(recipe_file(channels=ALL_CHANNELS), "GOOD-1", "--count", 8)
    run_test("phone", "WEAK-1")
    preview = buzzline("limits", "phone")
    assert "WEAK-1: " in preview.out
    assert run_test("phone", "GOOD-1").get_column("checks") == [[]]
    (saved,) = buzzline("limits", "phone", "--save", "--json").rows
    assert (saved["version"], list(saved["outliers"]), len(saved["golden"])) == (2, ["WEAK-1"], 8)
    (weak,) = run_test("phone", "WEAK-2").rows
    assert weak["verdict"] == "fail"
    assert next(check for check in weak["checks"] if check["name"] == "sensitivity")["margin"] < -3
    assert buzzline("judge", "phone", weak["path"], "--json").get_column("reasons") == [weak["reasons"]]
    assert buzzline("parameters", "GOOD-1", "--recipe", "phone", "--json").rows[0]["fs_hz"] == pytest.approx(
        750, rel=0.1
    )


def test_offset_limits_use_a_separate_distortion_offset(buzzline):
    def run_test(serial, count):
        return buzzline("test", "phone", "--device", "simulated", "--serial", serial, "--count", count, "--json")

    def get_upper_limit(name, *options):
        return np.array(buzzline("limits", "phone", "--json", *options).rows[0]["checks"][name]["upper"])[:, 1]

    run_test("GOOD-1", 1)
    equal_offsets = ("--offset-db", 3, "--distortion-offset-db", 3)
    assert get_upper_limit("thd", "--offset-db", 3) - get_upper_limit("thd", *equal_offsets) == pytest.approx(
        7, abs=0.11
    )
    assert get_upper_limit("response", "--offset-db", 3) == pytest.approx(get_upper_limit("response", *equal_offsets))
    buzzline("limits", "phone", "--offset-db", 3, "--save")
    assert "fail" not in run_test("GOOD-2", 6).get_column("verdict")


def test_saving_earlier_limits_again_makes_them_the_newest(buzzline):
    buzzline("test", "phone", "--device", "simulated", "--serial", "GOOD-1")
    saves = [buzzline("limits", "phone", "--offset-db", db, "--save", "--json") for db in (3, 4, 3, 3)]
    assert [result.rows[0]["version"] for result in saves] == [2, 3, 4, 4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("limits", "phone", "--distortion-offset-db", "6"), "requires --offset-db"),
        (("limits", "phone"), "0 usable reference units"),
        (("limits", "phone", "A7"), "no valid measurement of A7"),
        (("shift-check", "phone", "--device", "simulated"), "has no shift check"),
        (("parameters", "none.zma"), "cannot be read"),
        (("parameters", "none.zma", "heavy.zma"), "pairs of grams and source"),
    ],
)
def test_invalid_command_reports_the_cause(buzzline, arguments, message):
    result = buzzline(*arguments)
    assert (result.status, message in result.err) == (2, True)


def test_analyse_gives_the_impedance_of_a_recording_with_a_sense_resistor(buzzline, recipe_file, phone, tmp_path):
    line = make_line(copy_recipe(phone, channels=ALL_CHANNELS))
    take = line.simulate_take(line.make_unit(1), event=None)
    soundfile.write(tmp_path / "take.wav", np.column_stack(list(take.channels.values())), take.rate_hz, "PCM_24")
    arguments = ("--recipe", recipe_file(channels=ALL_CHANNELS), "--device", "simulated", "--json")
    (impedance,) = buzzline("analyse", tmp_path / "take.wav", *arguments).get_column("impedance")
    assert impedance["parameters"]["fs_hz"] == pytest.approx(line.make_unit(1).driver.fs_hz, rel=0.01)
    assert min(impedance["ohm"]) == pytest.approx(line.make_unit(1).driver.re_ohm, rel=0.03)


def test_testing_is_blocked_until_the_shift_check_passes(buzzline, recipe_file, trained_store):
    arguments = (recipe_file(shift_check=SHIFT_CHECK), "--device", "simulated", "--store", trained_store.root, "--json")
    refused = buzzline("test", *arguments, "--serial", "GOOD-1")
    assert (refused.status, refused.out, "shift check is due" in refused.err) == (2, "", True)
    due = buzzline("shift-check", *arguments, "--status")
    assert (due.status, due.get_column("next")) == (1, ["GOLDEN-1"])
    passed = buzzline("shift-check", *arguments)
    assert (passed.status, passed.rows[-1]["state"]) == (0, "passed")
    stopped = buzzline("test", *arguments, "--serial", "GOOD-1", "--count", 3)
    assert (stopped.status, stopped.get_column("verdict")) == (2, ["pass", "pass"])
    trained_store.judges.retire_judge("phone", simulated=True)
    failed = buzzline("shift-check", *arguments)
    assert (failed.status, failed.rows[-1]["cause"]) == (1, "judge_deaf")
