import itertools
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from station.common import file_io
from station.common.errors import StationError
from station.common.file_io import ArchiveUnavailableError, lock_maintenance
from station.diagnostics.verify import VerificationResult, accept_losses, verify_store
from station.store.archive import archive_takes, locate_archive
from station.store.catalogue import ARCHIVES_FILE
from station.store.database import INDEX_FILE
from station.store.disk_space import measure_disk_space
from station.store.store import Store
from station.store.take_file import read_recording
from station.store.takes import TakeFilter
from station.training.examples import load_examples
from tests.station.store.factories import RECIPE, make_record


def strip_paths(takes):
    return [replace(take, path=None) for take in takes]


def assert_takes_intact(store, expected_takes):
    takes = list(store.takes.find_takes(TakeFilter()))
    assert strip_paths(takes) == strip_paths(expected_takes)
    assert [read_recording(take.path).take.microphone[0] * 128 for take in takes] == list(b"ABCD")


def reopen_without_index(store):
    store.close()
    (store.root / INDEX_FILE).unlink()
    return Store(store.root)


def test_archived_takes_are_found_after_rebuilding_the_index(store, aged_takes, tmp_path):
    assert archive_takes(store, tmp_path / "old", keep_days=30).take_count == 2
    assert [take.path.exists() for take in aged_takes] == [False, False, True, True]
    assert archive_takes(store, tmp_path / "older", keep_days=0).take_count == 1
    assert archive_takes(store, tmp_path / "old", keep_days=0).take_count == 0
    assert_takes_intact(store, aged_takes)
    with reopen_without_index(store) as reopened:
        assert_takes_intact(reopened, aged_takes)
        assert verify_store(reopened) == VerificationResult(4, [])
        assert reopened.takes.get_path(reopened.takes.list_summaries(TakeFilter())[2]).is_relative_to(
            tmp_path / "older"
        )
        assert (
            len(list(load_examples(list(reopened.takes.find_takes(TakeFilter())), RECIPE.steps[0], pytest.fail))) == 4
        )
        retest = reopened.takes.add_take(make_record("A"))
        assert (retest.previous, retest.sequence) == (aged_takes[0].id, 5)


def test_unavailable_archive_is_reported_and_loses_no_data(store, aged_takes, tmp_path):
    archive_takes(store, tmp_path / "old", keep_days=30)
    shutil.move(tmp_path / "old", tmp_path / "moved")
    with reopen_without_index(store) as reopened:
        result = verify_store(reopened)
        assert (result.integrity_errors, result.unchecked_count, len(result.unavailable_archives)) == ([], 2, 1)
        assert strip_paths(reopened.takes.find_takes(TakeFilter())) == strip_paths(aged_takes)
        assert [status.is_reachable for status in measure_disk_space(reopened).archives] == [False]
        with pytest.raises(ArchiveUnavailableError, match="old cannot be reached"):
            read_recording(reopened.takes.find_latest_take(TakeFilter(serial="A")).path)
        with pytest.raises(ArchiveUnavailableError):
            list(load_examples(list(reopened.takes.find_takes(TakeFilter())), RECIPE.steps[0], pytest.fail))
        with pytest.raises(ArchiveUnavailableError):
            archive_takes(reopened, tmp_path / "old", keep_days=0)
        locate_archive(reopened, tmp_path / "moved")
        assert_takes_intact(reopened, aged_takes)


class SimulatedKill(BaseException):
    pass


def test_kill_at_any_rename_or_unlink_loses_no_data(store, aged_takes, tmp_path, monkeypatch):
    store.close()
    for fatal_index in itertools.count():
        root, archive_directory, step_indexes = (
            shutil.copytree(store.root, tmp_path / f"s{fatal_index}"),
            tmp_path / f"a{fatal_index}",
            itertools.count(),
        )

        def wrap_with_kill(function, fatal_index=fatal_index, step_indexes=step_indexes):
            def call_or_kill(*args, **kwargs):
                if next(step_indexes) >= fatal_index:  # every later call fails too, so no clean-up runs
                    raise SimulatedKill
                return function(*args, **kwargs)

            return call_or_kill

        with Store(root) as interrupted, monkeypatch.context() as patch:
            for name in ("replace", "unlink"):
                patch.setattr(Path, name, wrap_with_kill(getattr(Path, name)))
            try:
                archive_takes(interrupted, archive_directory, keep_days=30)
                break
            except SimulatedKill:
                pass
        with Store(root) as reopened:
            assert_takes_intact(reopened, aged_takes)
            archive_takes(reopened, archive_directory, keep_days=30)
            assert verify_store(reopened) == VerificationResult(4, [])
            assert len(list(root.glob("takes/*/*/*.h5"))) == 2
    assert fatal_index >= 8


def test_failed_read_back_deletes_no_originals(store, aged_takes, tmp_path, monkeypatch):
    write_durably = file_io.write_durably
    monkeypatch.setattr(
        file_io, "write_durably", lambda path, data: write_durably(path, data[: -1 if ".h5" in path.name else None])
    )
    with pytest.raises(StationError, match="did not read back"):
        archive_takes(store, tmp_path / "old", keep_days=0)
    assert list(store.takes.find_takes(TakeFilter())) == aged_takes


def test_corruption_is_reported_in_store_and_archive(store, aged_takes, tmp_path):
    aged_takes[0].path.write_bytes(b"corrupt")
    result = archive_takes(store, tmp_path / "old", keep_days=0)
    assert (result.take_count, len(result.integrity_errors), aged_takes[0].path.read_bytes()) == (2, 1, b"corrupt")
    aged_takes[0].path.unlink()
    verify_store(store)
    assert accept_losses(store) == 1
    store.takes.find_latest_take(TakeFilter(serial="B")).path.write_bytes(b"corrupt")
    assert [aged_takes[1].id in message for message in verify_store(store).integrity_errors] == [True]
    skipped = verify_store(store, include_archives=False)
    assert (skipped.unchecked_count, [aged_takes[1].id in message for message in skipped.integrity_errors]) == (
        2,
        [True],
    )


def test_corrupt_catalogue_is_repaired_from_the_archive(store, aged_takes, tmp_path):
    archive_takes(store, tmp_path / "old", keep_days=30)
    (catalogue,) = store.root.glob("takes/*/*/*.gz")
    catalogue.write_bytes(catalogue.read_bytes()[:-9])
    assert [catalogue.name in message for message in verify_store(store).integrity_errors] == [True]
    assert_takes_intact(store, aged_takes)
    shutil.copy(next((tmp_path / "old").rglob("*.gz")), catalogue)
    assert verify_store(store) == VerificationResult(4, [])
    (store.root / ARCHIVES_FILE).write_text("[")
    assert ARCHIVES_FILE in verify_store(store).integrity_errors[0]


def test_takes_copied_back_can_be_archived_elsewhere(store, aged_takes, tmp_path):
    archive_takes(store, tmp_path / "old", keep_days=30)
    shutil.copytree(tmp_path / "old" / "archived", store.root / "takes", dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "old")
    assert_takes_intact(store, aged_takes)
    archive_takes(store, tmp_path / "new", keep_days=30)
    with reopen_without_index(store) as reopened:
        assert_takes_intact(reopened, aged_takes)


def test_invalid_archive_directories_are_rejected(store, aged_takes, tmp_path):
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "archived").symlink_to(store.root / "takes")
    for name, message in (("store/old", "inside the store"), ("no/disk", "no directory"), ("linked", "is a link to")):
        with pytest.raises(StationError, match=message):
            archive_takes(store, tmp_path / name, keep_days=0)
    with lock_maintenance(store.root), pytest.raises(StationError, match="is being archived"):
        archive_takes(store, tmp_path / "old", keep_days=0)
    assert list(store.takes.find_takes(TakeFilter())) == aged_takes


def test_days_left_uses_the_growth_of_the_last_week(store, aged_takes):
    disk_space = measure_disk_space(store)
    assert disk_space.take_count == 4
    assert disk_space.bytes_per_day == pytest.approx((aged_takes[-1].path.stat().st_size + 4096) / 7, rel=0.01)
    assert disk_space.days_left == disk_space.free_bytes / disk_space.bytes_per_day
    assert replace(disk_space, free_bytes=10**10, bytes_per_day=10**9).is_low
