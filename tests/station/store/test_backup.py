import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from station.common.errors import CancelledError, StationError
from station.diagnostics.verify import VerificationResult, verify_store
from station.domain.verdict import Label
from station.store.archive import archive_takes
from station.store.backup import back_up_store, restore_store
from station.store.journal import JOURNAL_FILE
from station.store.store import Store
from station.store.takes import TakeFilter
from tests.station.store.factories import RECIPE, make_record


def snapshot_store(store):
    return [
        replace(take, path=take.path.read_bytes()) for take in store.takes.find_takes(TakeFilter())
    ], store.events.find_events()


def test_restored_store_equals_the_original(store, aged_takes, tmp_path):
    with closing(sqlite3.connect(store.root / "queue.sqlite")) as queue:
        queue.executescript("CREATE TABLE t (n); INSERT INTO t VALUES (1); BEGIN; INSERT INTO t VALUES (2)")
        assert back_up_store(store, tmp_path / "backup").file_count == 7
    store.label_take(store.takes.add_take(make_record("E")), Label.BAD)
    assert back_up_store(store, tmp_path / "backup").file_count == 1
    assert back_up_store(store, tmp_path / "backup").size_bytes == 0
    with Store(tmp_path / "new") as new_store:
        restore_store(new_store, tmp_path / "backup")
        assert snapshot_store(new_store) == snapshot_store(store)
        assert (new_store.recipes.load_current_recipe("small"), new_store.judges.list_versions("small")) == (
            RECIPE,
            [1],
        )
        assert verify_store(new_store) == VerificationResult(5, [])
        assert back_up_store(new_store, tmp_path / "backup").file_count == 0
    with closing(sqlite3.connect(tmp_path / "new" / "queue.sqlite")) as queue:
        assert queue.execute("SELECT n FROM t").fetchall() == [(1,)]


def test_backup_is_consistent_during_concurrent_writes(store, aged_takes, tmp_path):
    def simulate_production(*_):
        store.label_take(store.takes.add_take(make_record("later")), Label.BAD)
        store.register_recipe(RECIPE.model_copy(update={"name": f"r{store.takes.count_takes(TakeFilter())}"}))

    back_up_store(store, tmp_path / "backup", simulate_production)
    with Store(tmp_path / "backup") as backup:
        assert verify_store(backup).integrity_errors == []
        labelled_ids = {event.subject for event in backup.events.find_events(kinds=["label"])}
        assert (
            {take.id for take in aged_takes}
            <= labelled_ids
            <= {take.id for take in backup.takes.find_takes(TakeFilter())}
        )


def test_cancelled_backup_is_not_restorable_until_resumed(store, aged_takes, tmp_path):
    def cancel_at_third_file(done_count, _):
        if done_count == 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        back_up_store(store, tmp_path / "backup", cancel_at_third_file)
    with Store(tmp_path / "new") as new_store, pytest.raises(StationError, match="did not complete"):
        restore_store(new_store, tmp_path / "backup")
    assert back_up_store(store, tmp_path / "backup").file_count == 4


def test_corruption_is_not_backed_up_and_restore_repairs_it(store, aged_takes, tmp_path):
    (store.root / "station.toml").write_text("[a]\nb = 1\n")
    back_up_store(store, tmp_path / "backup")
    store.label_take(store.takes.add_take(make_record("E")), Label.BAD)
    expected = snapshot_store(store)
    aged_takes[0].path.unlink()
    for path in (aged_takes[1].path, *store.root.glob("judges/*/*.h5"), store.root / "station.toml"):
        path.write_bytes(b"corrupt")
    assert len(back_up_store(store, tmp_path / "backup").integrity_errors) == 4
    assert len(verify_store(store).integrity_errors) == 4
    assert restore_store(store, tmp_path / "backup").file_count == 4
    assert (snapshot_store(store), verify_store(store)) == (expected, VerificationResult(5, []))
    assert aged_takes[1].path.with_suffix(".h5.damaged").read_bytes() == b"corrupt"


def test_truncated_journal_is_not_backed_up_and_restore_repairs_it(store, aged_takes, tmp_path):
    back_up_store(store, tmp_path / "backup")
    expected, journal = snapshot_store(store), store.root / JOURNAL_FILE
    journal.write_bytes(journal.read_bytes()[:300])
    with pytest.raises(StationError, match="that the store lacks"):
        back_up_store(store, tmp_path / "backup")
    restore_store(store, tmp_path / "backup")
    assert snapshot_store(store) == expected


def test_restore_repairs_corrupt_journal_lines_and_keeps_later_ones(store, aged_takes, tmp_path):
    back_up_store(store, tmp_path / "backup")
    store.label_take(aged_takes[0], Label.BAD)
    expected, journal = snapshot_store(store), store.root / JOURNAL_FILE
    content = journal.read_bytes()
    journal.write_bytes(content[:400] + bytes(400) + content[800:])
    assert verify_store(store).integrity_errors
    restore_store(store, tmp_path / "backup")
    assert (journal.read_bytes(), snapshot_store(store), verify_store(store).integrity_errors) == (
        content,
        expected,
        [],
    )


def test_restore_rejects_a_diverged_journal(store, aged_takes, tmp_path):
    back_up_store(store, tmp_path / "backup")
    with Store(tmp_path / "backup") as backup:
        backup.label_take(aged_takes[1], None)
    store.label_take(aged_takes[0], Label.BAD)
    with pytest.raises(StationError, match="has diverged"):
        restore_store(store, tmp_path / "backup")


def test_backup_and_restore_reject_an_unrelated_directory(store, aged_takes, tmp_path):
    back_up_store(store, tmp_path / "backup")
    with Store(tmp_path / "other") as other:
        other.register_recipe(RECIPE)
        for operation, directory, message in (
            (back_up_store, "backup", "another store's"),
            (restore_store, "backup", "has diverged"),
            (back_up_store, "store", "neither empty nor a backup"),
            (restore_store, "nowhere", "no backup"),
        ):
            with pytest.raises(StationError, match=message):
                operation(other, tmp_path / directory)
        assert other.takes.count_takes(TakeFilter()) == 0


@pytest.mark.parametrize(("archive_is_lost", "restored_count"), [(False, 2), (True, 4)])
def test_archived_takes_are_restored_only_if_their_archive_is_lost(
    store, aged_takes, tmp_path, archive_is_lost, restored_count
):
    back_up_store(store, tmp_path / "backup")
    archive_takes(store, tmp_path / "old", keep_days=30)
    back_up_store(store, tmp_path / "backup")
    expected = snapshot_store(store)
    if archive_is_lost:
        shutil.rmtree(tmp_path / "old")
    with Store(tmp_path / "new") as new_store:
        restore_store(new_store, tmp_path / "backup")
        assert snapshot_store(new_store) == expected
        assert verify_store(new_store).unchecked_count == 0
    assert len(list((tmp_path / "new").glob("takes/*/*/*.h5"))) == restored_count


def test_backup_copy_of_an_archived_take_is_verified(store, aged_takes, tmp_path):
    back_up_store(store, tmp_path / "backup")
    archive_takes(store, tmp_path / "old", keep_days=30)
    back_up_store(store, tmp_path / "backup")
    (copy := tmp_path / "backup" / aged_takes[0].path.relative_to(store.root)).write_bytes(b"corrupt")
    with Store(tmp_path / "backup") as backup:
        assert [str(copy) in message for message in verify_store(backup).integrity_errors] == [True]
        assert verify_store(backup, include_archives=False).unchecked_count == 1


def test_password_in_settings_is_omitted_from_the_backup(store, tmp_path):
    preserved_text = '[mes]\nurl = "http://mes:8080/in@box"\n[plant]\n'
    password_text = 'url = "postgresql://qa:hunter 2@x@db/line?password=hunter2"\npassword = "hunter2"\n'
    (store.root / "station.toml").write_text(preserved_text + password_text)
    back_up_store(store, tmp_path / "backup")
    assert (tmp_path / "backup" / "station.toml").read_text() == preserved_text + 'url = "postgresql://qa@db/line"\n\n'
