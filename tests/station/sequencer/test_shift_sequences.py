import pytest

from station.domain.recipe import Recipe
from station.sequencer.sequencer import TestSequencer
from station.sequencer.shift_check import BASELINE_EVENT, ReferenceRole
from station.simulator.fixture import SimulatedFixture
from station.simulator.line import SimulatedLine
from station.store.store import Store
from tests.station.checks.rig import set_hardware

SHIFT_CHECK = {"golden_serial": "GOLDEN-1", "bad_serial": "WEAK-1", "every_units": 100}
SWEEP = {"start_hz": 200, "stop_hz": 8000, "duration_s": 0.15}
WIDE_LIMIT_DB = 20  # a sensitivity that every working unit has


@pytest.fixture
def empty_store(tmp_path):
    with Store(tmp_path / "store") as store:
        yield store


def open_sequencer(store, *steps, stop_on_failure=False):
    """Each of `steps` is (name, level_vrms, lower limit of the sensitivity in dB SPL)."""
    step_values = [
        {
            "name": name,
            "sweep": SWEEP | {"level_vrms": level_vrms},
            "judge": {"enabled": False},
            "checks": {"sensitivity": {"start_hz": 1000, "stop_hz": 4000, "min": min_db}},
        }
        for name, level_vrms, min_db in steps
    ]
    values = {"name": "sequence", "shift_check": SHIFT_CHECK, "cycle": {"stop_on_failure": stop_on_failure}}
    recipe = Recipe.model_validate(values | {"steps": step_values})
    return TestSequencer(store, recipe, SimulatedFixture(SimulatedLine.from_recipe(recipe)))


@pytest.fixture(scope="module")
def limit_db(tmp_path_factory):
    """A lower limit at 1 V that is between the two reference units' sensitivities."""
    with Store(tmp_path_factory.mktemp("probe")) as store, open_sequencer(store, ("a", 1, WIDE_LIMIT_DB)) as sequencer:
        return sum(sequencer.run(serial).decision.checks[0].value for serial in ("GOLDEN-1", "WEAK-1")) / 2


def run_shift_check(sequencer):
    assert sequencer.run("GOLDEN-1").due_check.role is ReferenceRole.BAD
    return sequencer.run("WEAK-1").due_check


def count_baselines(store):
    return len(store.events.find_events("sequence", [BASELINE_EVENT]))


def test_changed_step_keeps_the_other_steps_baselines(empty_store, limit_db):
    with open_sequencer(empty_store, ("a", 0.5, WIDE_LIMIT_DB), ("b", 1, limit_db)) as sequencer:
        assert (run_shift_check(sequencer), count_baselines(empty_store)) == (None, 4)
    with open_sequencer(empty_store, ("a", 0.6, WIDE_LIMIT_DB), ("renamed", 1, limit_db)) as sequencer:
        assert sequencer.shift_scheduler.get_due_reference().sets_baseline
        set_hardware(sequencer.fixture, microphone_volts_at_full_scale=0.85)
        fault = sequencer.run("GOLDEN-1").due_check.fault
        assert (fault.code, fault.step, count_baselines(empty_store)) == ("gain_changed", "renamed", 4)
        set_hardware(sequencer.fixture)
        assert (run_shift_check(sequencer), count_baselines(empty_store)) == (None, 6)


@pytest.mark.parametrize(
    ("stop_on_failure", "message"), [(False, "b: The checks did not"), (True, "before the step 'b'")]
)
def test_known_bad_unit_must_fail_in_the_same_step(empty_store, limit_db, stop_on_failure, message):
    steps = ("a", 1.001, WIDE_LIMIT_DB), ("b", 1, limit_db), ("c", 0.5, WIDE_LIMIT_DB)
    with open_sequencer(empty_store, *steps, stop_on_failure=stop_on_failure) as sequencer:
        assert run_shift_check(sequencer) is None
    steps = ("a", 1.001, limit_db), ("b", 1, WIDE_LIMIT_DB), ("c", 0.5, WIDE_LIMIT_DB)
    with open_sequencer(empty_store, *steps, stop_on_failure=stop_on_failure) as sequencer:
        assert message in run_shift_check(sequencer).fault.text
        sequencer.shift_scheduler.withdraw_baselines("Engineer")
        assert run_shift_check(sequencer) is None
