import os
import shutil
import sys
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer

from station.common import toml_file
from station.common.errors import StationError
from station.store.record import get_utc_now
from tests.station.store.factories import RECIPE, make_record


def test_backup_archive_relocate_and_restore_workflow(buzzline, store, tmp_path):
    store.register_recipe(RECIPE)
    for serial, days in (("old", 90), ("new", 0)):
        store.takes.add_take(make_record(serial), time=get_utc_now() - timedelta(days=days))
    source_options, restored_options = ("--store", store.root, "--json"), ("--store", tmp_path / "restored", "--json")
    assert buzzline("backup", tmp_path / "backup", *source_options).get_column("files") == [3]
    assert "days to keep" in buzzline("archive", tmp_path / "archive", *source_options).err
    assert buzzline("archive", tmp_path / "archive", "--keep-days", 30, *source_options).get_column("takes") == [1]
    assert buzzline("units", "--serial", "old", *source_options).rows[0]["path"].startswith(str(tmp_path / "archive"))

    shutil.move(tmp_path / "archive", tmp_path / "moved")
    unreachable_result = buzzline("verify", *source_options)
    assert (
        unreachable_result.status,
        unreachable_result.get_column("unchecked"),
        "cannot be reached" in unreachable_result.err,
    ) == (0, [1], True)
    assert buzzline("archive", tmp_path / "moved", *source_options).status == 0
    (usage,) = buzzline("space", *source_options).rows
    assert usage["archives"] == [{"folder": str(tmp_path / "moved"), "takes": 1, "reachable": True}]
    assert usage["days_left"] > 0

    assert buzzline("restore", tmp_path / "backup", *restored_options).status == 0
    assert buzzline("units", *restored_options).get_column("serial") == ["old", "new"]


def test_new_backup_disk_and_data_loss_need_confirmation(buzzline, store, tmp_path):
    path, options = store.takes.add_take(make_record()).path, ("--store", store.root)
    assert buzzline("backup", tmp_path / "backup", *options).status == 0
    shutil.rmtree(tmp_path / "backup")
    assert "--new" in buzzline("backup", tmp_path / "backup", *options).err
    assert buzzline("backup", tmp_path / "backup", "--new", *options).status == 0
    path.unlink()
    assert [
        buzzline("verify", *options, *extra_options).status for extra_options in ([], [], ["--accept-losses"], [])
    ] == [2, 2, 0, 0]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/zero")
def test_unbounded_file_is_rejected(buzzline, store):
    refused = buzzline("label", "phone", "/dev/zero", "--store", store.root)
    assert (refused.status, "over 200 MB" in refused.err) == (2, True)
    with pytest.raises(StationError, match="is over 1 MB"):
        toml_file.read_text(Path("/dev/zero"), "recipe")


def test_arguments_are_not_expanded_on_windows(buzzline, store, monkeypatch):
    store.takes.add_take(make_record("$HOME"))
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    assert buzzline("units", "--serial", "$HOME", "--store", store.root, "--json").get_column("serial") == ["$HOME"]
