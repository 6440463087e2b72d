import csv
import io
import json
import os
import re
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.domain.verdict import CheckResult
from station.integrations import mes_delivery
from station.integrations.administration import check_integration, save_integration_settings, skip_pending_results
from station.integrations.mes_delivery import deliver_in_background
from station.integrations.mes_drop_directory import DropDirectoryWriter, build_file_name, encode_result_file
from station.integrations.mes_outbox import Outbox
from station.integrations.settings import MesSettings
from station.sequencer.evaluator import Evaluator
from station.simulator.line import SimulatedLine
from station.store import tables
from station.store.record import Purpose, RecordMetadata


class SimulatedKill(BaseException):
    pass


class MesConsumer:
    """Deletes each file that it has read."""

    def __init__(self, store, directory, recipe):
        line = SimulatedLine(recipe.sweep, channels=recipe.channels)
        self.evaluator = Evaluator(recipe, None)
        self.evaluation = self.evaluator.evaluate_takes(line.simulate_take(line.make_unit("good"), event=None))
        self.store, self.directory, self.warnings = store, directory, []
        self.settings = MesSettings(enabled=True, folder=str(directory))
        directory.mkdir()

    def add_take(self, serial, **metadata):
        return self.store.takes.add_take(
            self.evaluator.build_pending_record(self.evaluation, RecordMetadata(serial=serial, **metadata))
        )

    def collect_results(self):
        with deliver_in_background(self.store, self.warnings.append):
            pass
        return self.consume_files()

    def consume_files(self):
        files = sorted(self.directory.glob("*.json"))
        serials = [json.loads(file.read_bytes())["serial"] for file in files]
        for file in files:
            file.unlink()
        return sorted(serials)


@pytest.fixture
def mes(store, tmp_path, recipe):
    consumer = MesConsumer(store, tmp_path / "结果", recipe)
    consumer.add_take("before the integration")
    save_integration_settings(store, consumer.settings)
    return consumer


def test_each_production_result_is_delivered_once(mes):
    mes.add_take("A", repeated=True)
    mes.add_take("A")
    mes.add_take("../B")
    mes.add_take("golden", purpose=Purpose.CHECK)
    mes.add_take("old", purpose=Purpose.IMPORTED)
    assert (mes.collect_results(), mes.collect_results(), mes.warnings) == (["../B", "A"], [], [])
    assert list(mes.directory.iterdir()) == []


def test_results_are_queued_while_the_directory_is_missing(mes):
    mes.directory.rmdir()
    mes.add_take("A")
    mes.add_take("B")
    assert (mes.collect_results(), mes.directory.exists(), Outbox(mes.store).count_pending()) == ([], False, 2)
    assert "does not exist" in mes.warnings[0]
    assert not check_integration(mes.store, MesSettings).ok
    mes.directory.mkdir()
    assert mes.collect_results() == ["A", "B"]


def test_an_unmounted_mount_point_is_rejected(mes, monkeypatch):
    is_mount = os.path.ismount
    with monkeypatch.context() as mounted:
        mounted.setattr(os.path, "ismount", lambda path: Path(path) == mes.directory or is_mount(path))
        mes.collect_results()
    mes.add_take("A")
    assert mes.collect_results() == []
    assert "Nothing is mounted" in mes.warnings[0]
    save_integration_settings(mes.store, mes.settings)
    assert mes.collect_results() == ["A"]


@pytest.mark.parametrize("step", ["mark_staged", "first rename", "second rename", "record_outcomes"])
def test_a_kill_at_any_step_neither_loses_nor_duplicates_results(mes, monkeypatch, step):
    def raise_kill(*_):
        raise SimulatedKill

    def rename_then_kill(staged_path, name):
        if next(renames) == step:
            raise SimulatedKill
        os.replace(staged_path, name)  # noqa: PTH105

    renames, writer = iter(["first rename", "second rename"]), DropDirectoryWriter(mes.store, mes.settings)
    mes.add_take("A")
    mes.add_take("B")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", rename_then_kill)
        for name in {"record_outcomes", step} & {"mark_staged", "record_outcomes"}:
            patch.setattr(Outbox, name, raise_kill)
        with pytest.raises(SimulatedKill):
            writer.deliver_takes(writer.outbox.list_pending())
    assert sorted(mes.consume_files() + mes.collect_results() + mes.collect_results()) == ["A", "B"]
    assert list(mes.directory.iterdir()) == []


def test_a_deleted_staged_file_is_delivered_again(mes, monkeypatch):
    stage = Outbox.mark_staged

    def delete_staged_files(outbox, files):
        stage(outbox, files)
        Path(files[0][2]).unlink()

    mes.add_take("A")
    with monkeypatch.context() as patch:
        patch.setattr(Outbox, "mark_staged", delete_staged_files)
        assert mes.collect_results() == []
    assert (mes.collect_results(), mes.collect_results()) == (["A"], [])


def test_a_take_that_is_indexed_late_is_delivered(mes):
    late_take = mes.add_take("late")
    with mes.store.index.database.open_transaction() as index:
        index.execute(tables.takes.delete().where(tables.takes.c.id == late_take.id))
    mes.add_take("A")
    mes.add_take("B")
    assert mes.collect_results() == ["A", "B"]
    mes.store.index.sync_with_files(reread=True)
    assert mes.collect_results() == ["late"]


def test_disabling_pauses_delivery_and_skipping_discards_pending_results(mes):
    save_integration_settings(mes.store, mes.settings.replace_values(enabled=False))
    mes.add_take("A")
    assert (mes.collect_results(), skip_pending_results(mes.store)) == ([], 1)
    mes.add_take("B")
    save_integration_settings(mes.store, mes.settings)
    assert mes.collect_results() == ["B"]


def test_an_unresponsive_directory_does_not_block_a_command(mes, monkeypatch):
    unblocked = threading.Event()
    monkeypatch.setattr(mes_delivery, "DIRECTORY_TIMEOUT_S", 0.2)
    monkeypatch.setattr(DropDirectoryWriter, "require_directory", lambda _: unblocked.wait())
    assert mes.collect_results() == []
    unblocked.set()
    assert "is not responding" in mes.warnings[0]


def test_any_serial_gives_a_valid_file_name_and_a_text_cell(mes):
    stored = mes.add_take("A")
    check = CheckResult("fs_hz", -1.5, None, 2, "Hz")
    stored = replace(stored, decision=replace(stored.decision, checks=(check,)))

    @given(st.text("=+-@'\",;./\\:\r\n0喇 ", min_size=1, max_size=200))
    def check_serial(serial):
        take = replace(stored, serial=serial)
        assert re.fullmatch(rf"{take.id}_[\w-]{{0,64}}\.csv", build_file_name(take, "csv"), re.ASCII)
        assert json.loads(encode_result_file(take, "json"))["serial"] == serial
        (row,) = csv.DictReader(
            io.StringIO(encode_result_file(take, "csv").decode(), newline=""), quoting=csv.QUOTE_NONNUMERIC
        )
        assert (row["serial"].removeprefix("'"), row["fs_hz_value"], row["fs_hz_passed"]) == (serial, -1.5, 1)
        assert row["serial"][0] not in "=+-@\r"

    check_serial()


def test_the_drop_directory_never_holds_a_partial_file(mes, monkeypatch):
    polled_files = []

    def poll_while_writing(take, suffix):
        polled_files.extend([*mes.directory.glob("*.*"), *filter(Path.is_file, mes.directory.iterdir())])
        return encode_result_file(take, suffix)

    monkeypatch.setattr("station.integrations.mes_drop_directory.encode_result_file", poll_while_writing)
    mes.add_take("A")
    mes.add_take("B")
    assert (mes.collect_results(), polled_files) == (["A", "B"], [])


def test_a_file_that_release_0_1_staged_in_the_drop_directory_is_delivered(mes):
    take, outbox = mes.add_take("A"), Outbox(mes.store)
    staged_path = mes.directory / f".{take.id}.part"
    staged_path.write_bytes(encode_result_file(take, "json"))
    outbox.mark_staged(
        [
            (
                take.id,
                outbox.list_pending()[take.id],
                str(staged_path),
                str(mes.directory / build_file_name(take, "json")),
            )
        ]
    )
    assert (mes.collect_results(), mes.collect_results(), list(mes.directory.iterdir())) == (["A"], [], [])


def test_the_write_check_removes_its_temporary_files(mes):
    DropDirectoryWriter(mes.store, mes.settings).check_writable()
    assert list(mes.directory.iterdir()) == []
