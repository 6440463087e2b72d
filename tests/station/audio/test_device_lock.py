import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from station.audio.device_lock import InUseError, find_device_holder, lock_device, lock_store
from station.audio.devices import open_fixture
from station.common.errors import StationError
from station.sequencer.sequencer import TestSequencer


@pytest.fixture(autouse=True)
def short_lock_timeout(monkeypatch, tmp_path):
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path))
    monkeypatch.setattr("station.audio.device_lock.LOCK_TIMEOUT_S", 0)


def test_a_device_and_a_store_are_locked_until_their_process_dies(store, phone):
    card = f"card of {store.root}"
    code = (
        "import pathlib, sys; from station.audio.device_lock import *\n"
        "held = lock_device(sys.argv[1]), lock_store(pathlib.Path(sys.argv[2]), simulated=False); print(); input()"
    )
    command = [sys.executable, "-u", "-c", code, card, store.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as station:
        station.stdout.readline()
        with pytest.raises(InUseError, match=r"Another Buzzline is using card .* PID \d+"):
            open_fixture(card, phone)
        with pytest.raises(InUseError, match="Another station is testing into the store"):
            TestSequencer.open(store, phone, "another card")
        with TestSequencer.open(store, phone, "simulated") as simulated_sequencer:
            assert simulated_sequencer.run("A-1").notices == ()
        station.kill()
    assert find_device_holder(card) is None
    lock_store(store.root, simulated=False)()


def test_a_second_simulated_station_runs_and_gets_one_notice(store, phone):
    with TestSequencer.open(store, phone, "simulated"), TestSequencer.open(store, phone, "simulated") as second:
        assert f"PID {os.getpid()}" in second.run("A-1").notices[0]
        assert second.run("A-2").notices == ()


def test_a_failed_device_open_releases_every_lock(store, phone):
    card = f"absent from {store.root}"
    with pytest.raises(StationError) as error_info:
        TestSequencer.open(store, phone, card)
    assert not isinstance(error_info.value, InUseError)
    lock_device(card)()
    lock_store(store.root, simulated=False)()


@pytest.mark.parametrize(
    ("held", "requested", "expected_conflict"),
    [
        ("Focusrite USB ASIO [ASIO]", "In (Scarlett) + Out (Scarlett) [Windows WASAPI]", True),
        ("In (UMC) + Out (UMC) [Windows WASAPI]", "Line () + Speakers () [Windows WDM-KS]", True),
        ("In 1 (UMC) + Out 1 (UMC) [Windows WASAPI]", "In 3 (UMC) + Out 3 (UMC) [Windows WASAPI]", True),
        ("In (UMC) + Out (UMC) [Windows WASAPI]", "In (2- UMC) + Out (2- UMC) [Windows WASAPI]", False),
        ("Fireface UCX [ASIO]", "ASIO4ALL v2 [ASIO]", True),
        ("Fireface UCX [ASIO]", "UMC ASIO Driver [ASIO]", False),
        ("UMC: Audio (hw:1,0) [ALSA]", "UMC: Audio #1 (hw:1,1) [ALSA]", True),
        ("UMC: Audio (hw:1,0) [ALSA]", "my_plugin [ALSA]", True),
        ("UMC: Audio (hw:1,0) [ALSA]", "UMC: Audio (hw:2,0) [ALSA]", False),
        ("UMC: Audio (hw:1,0) [ALSA]", "UMC: Audio (hw:1,0) #2 [ALSA]", False),
    ],
)
def test_one_card_cannot_be_locked_under_two_names(held, requested, expected_conflict):
    release = lock_device(held)
    if expected_conflict:
        with pytest.raises(InUseError, match=rf"PID {os.getpid()}.* may be the same sound card"):
            lock_device(requested)
    else:
        lock_device(requested)()
    release()
    lock_device(requested)()


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can switch accounts")
def test_a_second_account_is_refused_only_while_the_device_is_locked(monkeypatch):
    code = """
import os
from filelock import lock_descriptor
from station.audio.device_lock import InUseError, lock_device
os.environ["LOGNAME"] = "second"
os.setuid(54321)
try:
    lock_device("card")
except InUseError as error:
    print(error)
input()
release = lock_device("card")
print("held")
input()
"""
    with tempfile.TemporaryDirectory(dir="/tmp") as directory:
        Path(directory).chmod(0o1777)
        monkeypatch.setenv("PROGRAMDATA", directory)
        umask = os.umask(0o077)
        release = lock_device("card")
        os.umask(umask)
        command = [sys.executable, "-u", "-c", code]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as second:
            assert f"PID {os.getpid()}" in second.stdout.readline()
            release()
            print(file=second.stdin, flush=True)
            assert second.stdout.readline() == "held\n"
            assert find_device_holder("card").startswith("second@")
            second.communicate("\n")
