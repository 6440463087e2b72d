import os
import sys
from pathlib import Path

import pytest

from station.store.take_file import read_header
from tests.station.store.fast_pin_hashing import fast_pin_hashing  # noqa: F401

PIN = "open-sesame"
CALIBRATE = ("calibrate", "set", "--device", "card", "--output-volts", "4")


@pytest.fixture
def write_stdin(monkeypatch):
    """A function that writes to standard input, which is a pipe that stays open."""
    read_fd, write_fd = os.pipe()
    monkeypatch.setattr("ui.cli.common.authentication.PIPE_TIMEOUT_S", 30)
    with os.fdopen(read_fd) as stdin, os.fdopen(write_fd, "wb", buffering=0) as source:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield source.write


@pytest.fixture
def protected_cli(buzzline, monkeypatch):
    with monkeypatch.context() as scope:
        scope.setenv("BUZZLINE_NEW_PIN", PIN)
        assert buzzline("people", "add", "张伟", "--role", "engineer").status == 0
    return buzzline


def test_commands_that_store_a_recipe_or_judge_are_refused_without_a_pin(
    protected_cli, recordings, tmp_path, monkeypatch
):
    recipe_path = tmp_path / "mine.toml"
    recipe_path.write_text(protected_cli("recipes", "phone").out.replace('name = "phone"', 'name = "mine"'), "utf-8")
    for arguments in (
        ("test", recipe_path, "--device", "simulated", "--serial", "A1"),
        ("import", recipe_path, recordings),
        ("judge", recipe_path, recordings / "good" / "G00.wav", "--log"),
        ("train", "phone", "--activate"),
        ("judges", "retire", "phone"),
        ("calibrate", "microphone", "--device", "simulated"),
        ("people", "add", "Me", "--role", "engineer"),
        CALIBRATE,
    ):
        result = protected_cli(*arguments)
        assert (result.status, "requires an engineer" in result.err) == (2, True), (arguments, result.err)
    assert protected_cli("people", "trail", "--json").get_column("kind") == ["person_added"]
    with monkeypatch.context() as scope:
        scope.setenv("BUZZLINE_PIN", PIN)
        assert protected_cli("recipe", "save", "phone").status == 0
    (row,) = protected_cli("test", "phone", "--device", "simulated", "--serial", "A1", "--json").rows
    assert (row["verdict"], row["audit"], row["noise"]) == ("unjudged", False, None)


def test_pin_is_read_from_the_environment_and_never_stored(protected_cli, monkeypatch, tmp_path):
    monkeypatch.setenv("BUZZLINE_PIN", PIN + "-wrong")
    assert "not the PIN" in protected_cli(*CALIBRATE).err
    monkeypatch.setenv("BUZZLINE_PIN", PIN)
    assert protected_cli(*CALIBRATE, "--by", PIN).status == 2
    assert protected_cli(*CALIBRATE).status == 0
    audit_log = protected_cli("people", "trail", "--json")
    assert audit_log.get_column("kind")[1:] == ["wrong_pin", "signed_in", "calibration_saved"]
    assert audit_log.rows[-1]["who"] == "张伟"
    files = [path for path in (tmp_path / "data").rglob("*") if path.is_file()]
    assert "buzzline.log" in {path.name for path in files}
    assert not [path for path in files if PIN.encode() in path.read_bytes()]


def test_current_and_new_pin_are_read_from_standard_input(protected_cli, write_stdin):
    write_stdin(f"{PIN}\r\n1357\n1357\n2468\n".encode())
    assert protected_cli("people", "add", "Op", "--role", "Operator").status == 0
    assert protected_cli("people", "pin", "Op", "--by", "Op").status == 0
    assert protected_cli("people", "list", "--json").get_column("role") == ["operator", "engineer"]


def test_idle_pipe_times_out(protected_cli, write_stdin, monkeypatch):
    monkeypatch.setattr("ui.cli.common.authentication.PIPE_TIMEOUT_S", 0.01)
    assert "BUZZLINE_PIN" in protected_cli(*CALIBRATE).err


def test_doctor_exit_status_reports_faults(buzzline, tmp_path):
    assert buzzline("doctor", "phone", "--device", "simulated").status == 0
    (tmp_path / "data" / "store" / "station.toml").write_text("[language\n")
    result = buzzline("doctor", "--device", "simulated", "--json")
    assert result.status == 1
    assert [row["topic"] for row in result.rows if row["state"] == "fault"] == ["settings"]


def test_records_include_the_station_name(buzzline, tmp_path):
    assert buzzline("name", "x" * 61).status == 2
    assert buzzline("name", "二号线").out == "二号线\n"
    (row,) = buzzline("test", "phone", "--device", "simulated", "--serial", "A1", "--json").rows
    assert read_header(Path(row["path"]))["station"] == "二号线"
    assert set(buzzline("people", "trail", "--json").get_column("station")) == {"二号线"}
