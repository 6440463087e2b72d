import shutil
import socket
from datetime import timedelta

import pytest

from calibration.profile import CalibrationProfile
from station.diagnostics.runner import run_diagnostics
from station.domain.device_info import Device
from station.integrations.settings import ModbusSettings
from station.store.record import get_utc_now
from station.store.takes import TakeFilter
from station.store.user_registry import USERS_FILE, Role


@pytest.fixture(autouse=True)
def mono_sound_card(monkeypatch):
    monkeypatch.setattr(
        "station.diagnostics.readiness_checks.list_cards", lambda _: [Device("mono card", 1, 2, 48_000)]
    )


def collect_faults(store, *arguments):
    fault_texts = {}
    for result in run_diagnostics(store, *arguments):
        if result.severity == "fault":
            fault_texts[result.topic] = fault_texts.get(result.topic, "") + result.text
    return fault_texts


def test_healthy_station_has_no_fault_and_is_not_modified(trained_store, phone):
    journal = (trained_store.root / "journal.jsonl").read_bytes()
    assert collect_faults(trained_store) == collect_faults(trained_store, "simulated", phone) == {}
    assert (trained_store.root / "journal.jsonl").read_bytes() == journal


def test_simultaneous_faults_are_all_reported(trained_store, monkeypatch):
    store = trained_store
    created = get_utc_now() - timedelta(days=9)
    store.calibrations.add_profile(
        CalibrationProfile(device="unplugged", output_volts_at_full_scale=4, created=created, valid_days=2)
    )
    store.recipes.files.get_path("phone", 1).write_bytes(b"corrupt")
    store.takes.find_latest_take(TakeFilter()).path.unlink()
    store.index.sync_with_files()
    usage = shutil.disk_usage(store.root)._replace(free=1000)
    monkeypatch.setattr("shutil.disk_usage", lambda _: usage)
    with socket.create_server(("127.0.0.1", 0)) as occupied_socket:
        store.save_settings("modbus", ModbusSettings(enabled=True, port=occupied_socket.getsockname()[1]))
        with (store.root / "station.toml").open("a") as file:
            file.write("\n[people]\nidle_minuets = 3\n[modbsu]\n")
        store.users.add_user("Eng", Role.ENGINEER, "1234")
        shutil.rmtree((store.root / USERS_FILE).parent)
        fault_texts = collect_faults(store)
    expected = {"devices": "not connected", "calibration": "expired", "recipes": "0001.toml", "disk": "0.0 GB"}
    expected |= {"store": "missing", "settings": "idle_minutes?", "links": "PLC", "people": "is missing"}
    assert {
        topic: fragment for topic, fragment in expected.items() if fragment in fault_texts.get(topic, "")
    } == expected, fault_texts
    assert any("Did you mean [modbus]?" in result.text for result in run_diagnostics(store))


def test_recipe_is_checked_against_the_card_and_its_calibration(store, phone):
    store.calibrations.add_profile(CalibrationProfile(device="mono card", output_volts_at_full_scale=1))
    fault_texts = collect_faults(store, "mono card", phone)
    assert "uses input 2" in fault_texts["devices"]
    assert "1.5" in fault_texts["recipes"]
