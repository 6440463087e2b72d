import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from station.integrations.settings import TcpSettings
from station.store.user_management import UserManager
from station.store.user_registry import Role
from tests.station.integrations.clients import ExecutiveClient


def test_integration_settings_are_saved_and_printed(buzzline, store):
    options = ("--store", store.root, "--json")
    assert buzzline("links", "status", *options).get_column("enabled") == [False] * 3
    assert "No server is enabled" in buzzline("serve", "phone", "--device", "simulated", *options).err
    buzzline("links", "modbus", "--on", "--port", 0, "--recipe", "1=phone", "--recipe", "2=woofer", *options)
    (row,) = buzzline("links", "modbus", "--recipe", "1=", "--peer", "127.0.0.1, ::1", *options).rows
    assert (row["ok"], row["recipes"], row["peers"]) == (True, {"2": "woofer"}, ["127.0.0.1", "::1"])
    assert buzzline("links", "modbus", "--peer", "", *options).get_column("peers") == [[]]
    for arguments, message in [(("--recipe", "3=phon"), "no recipe has that name"), (("--port", 70_000), "65535")]:
        refused = buzzline("links", "modbus", *arguments, *options)
        assert (refused.status, message in refused.err) == (2, True)
    (token,) = buzzline("links", "tcp", "--new-token", *options).get_column("token")
    assert TcpSettings.from_store(store.root).is_token_valid(token)
    assert token not in buzzline("links", "status", *options).out + (store.root / "journal.jsonl").read_text()


def test_section_with_an_unknown_key_is_not_overwritten(buzzline, store):
    (settings := store.root / "station.toml").write_text(text := '[modbus]\nprot = 502\nrecipes = { 1 = "phone" }\n')
    assert "Did you mean port?" in buzzline("links", "modbus", "--on", "--store", store.root).err
    assert settings.read_text() == text


def test_changing_an_integration_requires_an_engineer(buzzline, store, monkeypatch):
    UserManager(store.access).add_user("Engineer", Role.ENGINEER, "2468")
    for pin, status in (("0000", 2), ("2468", 0)):
        monkeypatch.setenv("BUZZLINE_PIN", pin)
        assert buzzline("links", "tcp", "--on", "--port", 0, "--store", store.root).status == status
        assert TcpSettings.from_store(store.root).enabled == (status == 0)


def test_commands_deliver_pending_results_to_the_mes(buzzline, store, tmp_path):
    options, drop_directory = ("--store", store.root), tmp_path / "drop"
    assert (
        "does not exist"
        in buzzline("links", "mes", "--on", "--folder", drop_directory, "--format", "CSV", *options).out
    )
    assert (
        "queued for later delivery"
        in buzzline("test", "phone", "--device", "simulated", "--serial", "good/1", *options).err
    )
    assert buzzline("links", "status", *options).status == 2
    drop_directory.mkdir()
    buzzline("sweep", "phone", "--out", tmp_path / "A2.wav")
    mono = tmp_path / "mono.toml"
    mono.write_text('name = "mono"\n[sweep]\nstart_hz = 100\nstop_hz = 8000\nduration_s = 0.5\nlevel_vrms = 1.5\n')
    buzzline("judge", mono, tmp_path / "A2.wav", "--log", *options)
    names = sorted(re.sub(r"\d{8}T\d{6}Z-\w{12}", "ID", path.name) for path in drop_directory.iterdir())
    assert names == ["ID_A2.csv", "SIMULATED_ID_good-1.csv"]


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be handled on Windows")
def test_serve_tests_units_until_it_is_stopped(store):
    store.save_settings("tcp", TcpSettings(enabled=True, port=0))
    arguments = ["serve", "phone", "--device", "simulated", "--lot", "L1", "--json", "--store", str(store.root)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "ui.cli", *arguments], **pipes) as process:
        try:
            executive = ExecutiveClient(int(re.search(r"port (\d+)", process.stderr.readline())[1]))
            reply = executive.send_request("test", serial="good-1")
            executive.close()
        finally:
            process.send_signal(signal.SIGTERM)
        out, err = process.communicate()
    assert (reply["verdict"], reply["lot"], process.returncode) == ("unjudged", "L1", 0), err
    assert json.loads(out)["serial"] == "good-1"


@pytest.mark.skipif(sys.platform != "linux", reason="the soak reads /proc")
def test_short_soak_run_reports_each_injected_fault():
    command = [sys.executable, "-m", "benchmarks.soak", "--units", "30", "--trouble-every", "3"]
    process_result = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert process_result.returncode == 0, process_result.stdout + process_result.stderr
    for fault, outcome in [("disk_full", "disk_full"), ("device_lost", "station_fault"), ("dropouts", "retest")]:
        assert re.search(rf"{fault} +{outcome} ", process_result.stdout), process_result.stdout
