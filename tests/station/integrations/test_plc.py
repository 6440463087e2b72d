import json
import re
import shutil
import socket
import struct
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.common.file_io import DiskFullError
from station.domain.check_limits import ShiftCheck
from station.domain.recipe import AuditSettings, SerialSettings
from station.integrations.plc_registers import decode_text, encode_text
from station.integrations.settings import ModbusSettings
from tests.station.integrations.clients import LOOPBACK, encode_registers, wait_until

VERDICTS = {"pass", "fail", "retest", "error", "unjudged", "reference"}


def test_each_start_gets_the_stored_verdict_and_the_next_cycle_number(station):
    plc = station.connect_plc()
    first = plc.read_status()
    assert (first.cycle, first.recipe, first.bits - {"heartbeat"}) == (0, 1, {"ready", "simulated"})
    good, bad = plc.run_test("good-喇叭1", lot="L7"), plc.run_test("rub-2")
    assert (good.cycle, good.outcome, good.serial, good.bits & VERDICTS) == (1, "pass", "good-喇叭1", {"pass"})
    assert (bad.cycle, bad.outcome, bad.serial, bad.bits & VERDICTS) == (2, "fail", "rub-2", {"fail"})
    stored = station.list_stored_takes()
    assert [(take.serial, take.lot) for take in stored] == [("good-喇叭1", "L7"), ("rub-2", None)]
    assert [good.score, bad.score] == [round(1000 * take.decision.score) for take in stored]
    discrete_inputs = station.connect_modbus().read_discrete_inputs(0, count=6).bits[:6]
    assert discrete_inputs == [True, False, False, True, False, False]
    assert station.connect_modbus().read_holding_registers(101, count=4).registers == [2, 0, 2, 0]
    plc.wait_for_status(lambda snapshot: snapshot.heartbeat != first.heartbeat)


def test_a_start_clears_the_last_pass_at_once(station, gate):
    plc = station.connect_plc()
    gate.opened.set()
    assert plc.run_test("good-1").outcome == "pass"
    gate.opened.clear()
    plc.assert_start("rub-2")
    busy_status = plc.read_status()
    assert (busy_status.cycle, busy_status.serial, busy_status.bits - {"heartbeat", "simulated"}) == (1, "", {"busy"})


def test_a_latched_start_tests_once_across_a_restart(station):
    plc = station.connect_plc()
    plc.assert_start("good-1")
    plc.wait_for_outcome(0)
    plc.assert_start("good-2")
    assert plc.read_status().bits & {"ready", "busy", "pass"} == {"pass"}
    station.stop()
    plc = station.connect_plc()
    plc.assert_start("good-2")
    after = plc.read_status()
    assert (after.cycle, after.error, after.bits & {"ready", "busy", *VERDICTS}) == (1, 11, {"error"})
    plc.release_start()
    assert plc.run_test("good-3").cycle == 2
    assert [take.serial for take in station.list_stored_takes()] == ["good-1", "good-3"]


def test_a_cycle_interrupted_by_power_loss_reports_an_error(station, gate):
    plc, state_path = station.connect_plc(), station.store.root / "links" / "plc.json"
    plc.assert_start("good-1")
    plc.release_start()
    state_at_power_loss = wait_until(
        lambda: b'"start": false, "testing": true' in (content := state_path.read_bytes()) and content
    )
    station.stop()
    state_path.write_bytes(state_at_power_loss)
    after = station.connect_plc().read_status()
    assert (after.cycle, after.outcome, after.error) == (1, "error", 11)


def test_a_restart_clears_the_verdict_and_the_counter_carries_into_its_high_word(station):
    (directory := station.store.root / "links").mkdir()
    (directory / "plc.json").write_text(json.dumps({"format": 1, "cycle": 65_535, "start": False, "testing": False}))
    assert station.connect_plc().run_test("good-1").cycle == 65_536
    station.stop()
    after = station.connect_plc().read_status()
    assert (after.cycle, after.outcome, after.bits & VERDICTS) == (65_536, None, set())


def test_recipe_and_lot_registers_persist_across_a_restart(station):
    station.connect_plc().run_test("good-1", recipe=2, lot="L7")
    station.stop()
    station.connect_modbus().write_registers(10, encode_registers("good-2", 4))
    station.connect_modbus().write_coil(0, True)
    station.connect_plc().wait_for_outcome(1)
    assert [(take.recipe, take.lot) for take in station.list_stored_takes()] == [("phone", "L7")] * 2


def test_a_disconnect_and_a_repeated_start_do_not_affect_a_running_cycle(station, gate):
    plc = station.connect_plc()
    plc.assert_start("good-1")
    gate.reached.wait()
    plc.close()
    plc.release_start()
    plc.assert_start("good-1")
    gate.opened.set()
    outcome = plc.wait_for_outcome(0)
    assert (outcome.cycle, outcome.outcome, len(station.list_stored_takes())) == (1, "pass", 1)


def test_a_start_for_another_unit_in_mid_cycle_passes_neither(station, gate):
    plc = station.connect_plc()
    plc.assert_start("good-1")
    gate.reached.wait()
    plc.release_start()
    plc.assert_start("rub-2")
    outcome = plc.wait_for_outcome(0)
    assert (outcome.outcome, outcome.error, station.list_stored_takes()) == ("error", 10, [])


def test_a_start_during_another_clients_test_is_refused_without_its_verdict(station, gate):
    plc, executive = station.connect_plc(), station.connect_executive()
    executive.send_command("test", serial="good-1")
    gate.reached.wait()
    plc.assert_start("rub-2", recipe=2)
    assert plc.wait_for_outcome(0).error == 1
    gate.opened.set()
    assert executive.read_reply()["verdict"] == "pass"
    after = plc.read_status()
    assert (after.cycle, after.outcome, after.recipe, len(station.list_stored_takes())) == (1, "error", 1, 1)


def test_abort_cancels_a_test_and_inhibits_the_next(station, gate):
    plc = station.connect_plc()
    plc.assert_start("good-1")
    gate.reached.wait()
    station.connect_modbus().write_coils(0, [False, True, *[False] * 6])
    assert plc.wait_for_outcome(0).error == 5
    gate.opened.set()
    assert "ready" not in plc.read_status().bits
    station.connect_modbus().write_coil(0, True)
    assert (plc.wait_for_outcome(1).error, station.list_stored_takes()) == (5, [])


def test_each_refusal_has_its_own_error_code(station, monkeypatch):
    def raise_disk_full(pending_record):
        raise DiskFullError(station.store.root)

    station.revise_recipe(serials=SerialSettings(pattern="good-*", most_tests=1))
    plc = station.connect_plc()
    assert [plc.run_test(serial).error for serial in ("", b"\xff\xfe", "rub-1", "good-1", "good-1")] == [3, 3, 3, 0, 7]
    assert plc.run_test("good-2", recipe=9).error == 4
    monkeypatch.setattr(station.store.takes, "add_take", raise_disk_full)
    assert plc.run_test("good-2").error == 8
    monkeypatch.setattr(station.store.takes, "add_take", None)
    assert plc.run_test("good-2").error == 9


def test_a_number_or_the_serial_selects_the_recipe(station, phone):
    station.store.register_recipe(phone.model_copy(update={"serials": SerialSettings(pattern="PH-*")}))
    station.save_settings(ModbusSettings, recipe_from_serial=True)
    plc = station.connect_plc()
    by_serial, by_number = plc.run_test("PH-good"), plc.run_test("good-1", recipe=1)
    assert [(by_serial.recipe, by_serial.outcome), (by_number.recipe, by_number.outcome)] == [
        (2, "unjudged"),
        (1, "pass"),
    ]


def test_serial_prefix_and_byte_order_settings_apply(station):
    station.save_settings(ModbusSettings, serial_prefix="good-", low_byte_first=True)
    plc = station.connect_plc()
    plc.run_test("")
    assert plc.run_test("ogdo").serial == "ogdo"
    assert [take.serial for take in station.list_stored_takes()] == ["good-000001", "good"]


def test_audit_and_reference_units_are_flagged(station):
    station.revise_recipe(
        audit=AuditSettings(rate=1), shift_check=ShiftCheck(golden_serial="golden", bad_serial="rub", every_units=9)
    )
    plc = station.connect_plc()
    outcomes = [plc.run_test(serial) for serial in ("good-1", "golden", "rub", "good-1")]
    assert [outcome.bits - {"heartbeat", "simulated"} for outcome in outcomes] == [
        {"error", "check_due"},
        {"reference", "check_due"},
        {"reference"},
        {"pass", "set_aside"},
    ]


def test_status_writes_and_invalid_requests_get_modbus_exceptions(station):
    client = station.connect_modbus()
    refused = (
        client.write_register(100, 4),
        client.write_registers(57, [1, 1]),
        client.read_input_registers(75, count=3),
    )
    assert [response.exception_code for response in refused] == [2, 2, 2]
    listen_only, no_registers, truncated = b"\x08\0\x04\0\0", b"\x03\0\0\0\0", b"\x10"
    assert list(map(station.connect_plc().send_request, (listen_only, no_registers, truncated))) == [
        b"\x88\1",
        b"\x83\3",
        b"\x90\3",
    ]


def test_any_request_gets_a_response(station):
    plc = station.connect_plc()

    @given(st.sampled_from([0, 1, 2, 3, 4, 5, 6, 15, 16, 22, 23, 43, 131]), st.lists(st.sampled_from([0, 1, 2, 255])))
    def check_response(code, data):
        assert plc.send_request(bytes([code, *data[:252]]))[0] & 0x7F == code & 0x7F

    check_response()


def test_a_modbus_frame_after_an_http_header_starts_no_test(station):
    with socket.create_connection((LOOPBACK, station.get_port(ModbusSettings)), 60) as raw_socket:
        raw_socket.sendall(b"POST / HTTP/1.1\r\n\r\n" + struct.pack(">HHHBBHH", 1, 0, 6, 1, 5, 0, 0xFF00))
        assert raw_socket.recv(100) == b""
    assert station.connect_modbus().read_coils(0).bits[0] is False


@pytest.mark.skipif(not shutil.which("mbpoll"), reason="mbpoll is not installed")
def test_mbpoll_runs_a_cycle(station):
    def run_mbpoll(table, address, *values, count=None):
        options = ["-1", "-0", "-o", 10, "-p", station.get_port(ModbusSettings), "-t", table, "-r", address]
        command = ["mbpoll", *options, *(["-c", count] if count else []), LOOPBACK, *values]
        output = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
        return [int(value) for value in re.findall(r"^\[\d+\]:\s+(\d+)", output, re.MULTILINE)]

    run_mbpoll(4, 10, *encode_registers("rub-7", 3))
    run_mbpoll(0, 0, 1)
    wait_until(lambda: run_mbpoll(3, 1, count=1) == [1], 0.05)
    assert run_mbpoll(1, 0, count=6) == [0, 0, 0, 1, 0, 0]
    assert run_mbpoll(3, 10, count=3) == encode_registers("rub-7", 3)


@given(st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=16), st.booleans())
def test_text_round_trips_through_registers(text, low_byte_first):
    registers = encode_text(text, 32, low_byte_first=low_byte_first)
    assert decode_text(registers, low_byte_first=low_byte_first) == text.strip()


def test_function_23_writes_nothing_if_it_returns_an_exception(station):
    plc, client = station.connect_plc(), station.connect_modbus()
    client.write_registers(10, encode_registers("good-1", 4))
    assert plc.send_request(struct.pack(">BHHHHBH", 23, 175, 10, 0, 1, 2, 1)) == b"\x97\x02"
    assert (client.read_coils(0).bits[0], "ready" in plc.read_status().bits) == (False, True)
    assert plc.send_request(struct.pack(">BHHHHBH", 23, 0, 1, 0, 1, 2, 1)) == b"\x17\x02\x00\x01"
    assert plc.wait_for_outcome(0).outcome == "pass"


def test_function_5_echoes_its_request_on_spare_coils(station):
    plc = station.connect_plc()
    requests = [struct.pack(">BHH", 5, address, value) for address in (2, 15) for value in (0xFF00, 0)]
    assert list(map(plc.send_request, requests)) == requests
    assert plc.send_request(struct.pack(">BHH", 5, 16, 0xFF00)) == b"\x85\x02"
