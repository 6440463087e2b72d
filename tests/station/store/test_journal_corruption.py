"""A corrupt journal line that could select a judge, recipe or calibration stops testing."""

import sqlite3
from contextlib import closing

import pytest

from calibration.profile import CalibrationProfile
from station.common.file_io import CorruptFileError
from station.diagnostics.verify import accept_losses, verify_store
from station.domain.verdict import Label
from station.recipe_editing.saving import save_recipe
from station.store.backup import back_up_store, restore_store
from station.store.corrupt_line import could_record_event, join_adjacent_lines
from station.store.database import INDEX_FILE
from station.store.journal import JOURNAL_FILE, read_journal_lines, read_raw_lines
from station.store.judges import ACTIVATED, ROLLED_BACK
from station.store.store import Store
from tests.station.store.factories import RECIPE, make_judge, make_record
from tests.station.store.test_archive import reopen_without_index

PROFILE = CalibrationProfile(device="card", output_volts_at_full_scale=4)


@pytest.fixture
def journal(store):
    """The journal of a store whose last event is the roll-back from judge 2 to judge 1."""
    store.register_recipe(RECIPE)
    store.calibrations.add_profile(PROFILE)
    for _ in range(2):
        store.judges.activate_judge(RECIPE, store.judges.add_judge("small", make_judge(), simulated=False).version)
    store.label_take(store.takes.add_take(make_record()), Label.BAD)
    store.judges.roll_back(RECIPE, simulated=False)
    return store.root / JOURNAL_FILE


def get_active_version(store):
    return store.judges.load_deployed_judges(RECIPE, simulated=False).active.version


def corrupt_line(journal, kind):
    line = next(line for line in read_journal_lines(journal.parent) if line.event.kind == kind)
    content = bytearray(journal.read_bytes())
    content[line.stop - 30] ^= 0x40
    journal.write_bytes(content)


@pytest.mark.parametrize("replacement", [b"7", b"\n", b"\0", b'"', b"\xff"])
def test_a_roll_back_with_any_changed_byte_is_recognised(journal, tmp_path, replacement):
    original = journal.read_bytes().splitlines(keepends=True)[-1]
    for index in range(len(original)):
        (tmp_path / JOURNAL_FILE).write_bytes(original[:index] + replacement + original[index + 1 :])
        lines = list(read_journal_lines(tmp_path))
        if lines[0].event is None:
            (span,) = join_adjacent_lines(read_raw_lines(tmp_path, [line.start for line in lines])).values()
            results = [could_record_event(span, [kind], "small", bool) for kind in (ROLLED_BACK, "calibration_saved")]
            assert results == [True, False], index


def test_label_with_any_changed_byte_is_not_mistaken_for_an_activation(journal):
    original = journal.read_bytes().splitlines(keepends=True)[-2]
    for index in range(len(original)):
        line = original[:index] + b"\xff" + original[index + 1 :]
        assert not could_record_event(line, [ACTIVATED, ROLLED_BACK], "small", lambda _: False), index


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda content: content.replace(b"judge_rolled_back", b"judge_rolled_bacj"),
        lambda content: content[:-1] + b"x",
        lambda content: content[:-400] + bytes(400),
        lambda content: content[:-100],
        lambda content: b"".join(content.splitlines(keepends=True)[:-1]),
    ],
    ids=["kind", "newline", "zeroed end", "truncated line", "deleted line"],
)
def test_corrupt_roll_back_stops_testing_until_it_is_restored(store, journal, tmp_path, corrupt):
    back_up_store(store, tmp_path / "backup")
    journal.write_bytes(corrupt(journal.read_bytes()))
    with pytest.raises(CorruptFileError, match="is unknown"):
        get_active_version(store)
    store.events.log_event("note", "a later event")
    with reopen_without_index(store) as reopened:
        assert verify_store(reopened).integrity_errors
        with pytest.raises(CorruptFileError, match="is unknown"):
            get_active_version(reopened)
        assert restore_store(reopened, tmp_path / "backup").integrity_errors == []
        assert get_active_version(reopened) == 1
        assert reopened.events.find_events("a later event")


def test_activation_resolves_corruption_and_roll_back_cannot_cross_it(store, journal):
    corrupt_line(journal, ROLLED_BACK)
    verify_store(store)
    accept_losses(store)
    assert store.judges.get_deployed_versions("small", simulated=False) == (None, None)
    with pytest.raises(CorruptFileError, match="active judge of 'small'"):
        store.judges.roll_back(RECIPE, simulated=False)
    store.judges.activate_judge(RECIPE, 1)
    assert (get_active_version(store), store.judges.get_previous_version("small", simulated=False)) == (1, None)


def test_manually_repaired_journal_is_detected_automatically(store, journal):
    original = journal.read_bytes()
    corrupt_line(journal, ROLLED_BACK)
    verify_store(store)
    journal.write_bytes(original)
    assert get_active_version(store) == 1


@pytest.mark.parametrize("kind", ["label", "judge_trained", ACTIVATED])
def test_corrupt_line_that_selects_no_current_version_does_not_stop_testing(store, journal, kind):
    corrupt_line(journal, kind)
    assert len(verify_store(store).integrity_errors) == 1
    assert (get_active_version(store), store.calibrations.load_current_profile("card").version) == (1, 1)


def test_corrupt_roll_back_does_not_stop_another_recipe(store, journal):
    other_recipe = RECIPE.model_copy(update={"name": "other"})
    store.judges.activate_judge(other_recipe, store.judges.add_judge("other", make_judge(), simulated=False).version)
    store.judges.activate_judge(RECIPE, 2)
    store.judges.roll_back(RECIPE, simulated=False)
    journal.write_bytes(journal.read_bytes().replace(b"judge_rolled_back", b"judge_rolled_bacj"))
    verify_store(store)
    assert store.judges.load_deployed_judges(other_recipe, simulated=False).active.version == 1


def test_corrupt_save_event_stops_testing_until_the_recipe_is_saved_again(store, journal):
    corrupt_line(journal, "recipe_saved")
    for use_recipe in (lambda: store.register_recipe(RECIPE), lambda: get_active_version(store)):
        with pytest.raises(CorruptFileError, match="save the recipe again"):
            use_recipe()
    assert save_recipe(store, RECIPE) == store.register_recipe(RECIPE) == 3
    assert get_active_version(store) == 1


def test_corrupt_calibration_event_stops_testing_until_the_next_calibration(store, journal):
    corrupt_line(journal, "calibration_saved")
    with pytest.raises(CorruptFileError, match="calibrate again"):
        store.calibrations.load_current_profile("card")
    store.calibrations.add_profile(PROFILE)
    assert store.calibrations.load_current_profile("card").version == 2


@pytest.mark.parametrize(
    "statement",
    [
        """UPDATE events SET details = '{"version": 2, "simulated": false}' WHERE kind = 'judge_rolled_back'""",
        "UPDATE marks SET value = 1e12 WHERE name LIKE 'journal%'",
        "UPDATE marks SET value = 77 WHERE name LIKE 'journal%'",
    ],
)
def test_corrupt_index_changes_neither_the_judge_nor_the_journal(store, journal, statement):
    original = journal.read_bytes()
    with closing(sqlite3.connect(store.root / INDEX_FILE, isolation_level=None)) as index:
        index.execute(statement)
    assert (get_active_version(store), journal.read_bytes(), store.index.list_integrity_errors()) == (1, original, [])


def test_an_earlier_releases_index_that_dropped_the_line_is_not_trusted(store, journal):
    corrupt_line(journal, ROLLED_BACK)
    verify_store(store)
    with closing(sqlite3.connect(store.root / INDEX_FILE, isolation_level=None)) as index:
        index.executescript("DELETE FROM troubles; UPDATE marks SET name = 'journal.jsonl' WHERE name LIKE 'journal%'")
    with Store(store.root) as reopened, pytest.raises(CorruptFileError, match="is unknown"):
        get_active_version(reopened)


def test_backup_and_restore_report_a_corrupt_line(store, journal, tmp_path):
    corrupt_line(journal, "label")
    assert ["corrupt line" in message for message in back_up_store(store, tmp_path / "backup").integrity_errors] == [
        True
    ]
    with Store(tmp_path / "new") as new_store:
        assert [
            "corrupt line" in message for message in restore_store(new_store, tmp_path / "backup").integrity_errors
        ] == [True]


@pytest.mark.parametrize("side", ["store", "backup"])
def test_backup_keeps_or_repairs_its_intact_copy_of_a_line(store, journal, tmp_path, side):
    back_up_store(store, tmp_path / "backup")
    store.events.log_event("note", "a later event")
    expected = journal.read_bytes()
    corrupt_line(tmp_path / side / JOURNAL_FILE, ROLLED_BACK)
    assert len(back_up_store(store, tmp_path / "backup").integrity_errors) == (side == "store")
    assert (tmp_path / "backup" / JOURNAL_FILE).read_bytes() == expected
