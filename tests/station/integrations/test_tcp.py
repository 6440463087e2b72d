import logging
import socket
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.common.errors import StationError
from station.domain.recipe_file import find_shipped_recipes
from station.integrations import listener, tcp_server
from station.integrations.administration import check_integration
from station.integrations.service import IntegrationService
from station.integrations.settings import MesSettings, ModbusSettings, TcpSettings, hash_token
from station.integrations.status import IntegrationHealth
from tests.station.integrations.clients import LOOPBACK, wait_until

TEST_REQUEST = b'{"command": "test", "serial": "good-1"}'
STATUS_REQUEST = b'{"command": "status", "id": 7}\n'


def test_select_test_status_and_last(station):
    executive = station.connect_executive()
    assert executive.send_request("last")["error"] == "no_result"
    reply = executive.send_request("test", serial="rub-喇叭", lot="007", operator="Op", id="a")
    (take,) = station.list_stored_takes()
    assert (reply["id"], reply["ok"], reply["verdict"], reply["take"]) == ("a", True, "fail", take.id)
    assert (take.serial, take.lot, take.operator) == ("rub-喇叭", "007", "Op")
    assert reply["reasons"] == [reason.text for reason in take.decision.reasons] != []
    assert executive.send_request("last")["take"] == take.id
    assert executive.send_request("recipes")["recipes"][0] == "short"
    assert executive.send_request("select", recipe="phone")["ok"]
    assert executive.send_request("status").items() >= {"ready": True, "busy": False, "recipe": "phone"}.items()
    assert executive.send_request("test", serial="good-2")["recipe"] == "phone"
    assert executive.send_request("last", serial="rub-喇叭")["take"] == take.id


def test_a_recipe_is_a_name_and_never_a_file(station):
    assert (
        station.connect_executive().send_request("select", recipe=str(find_shipped_recipes()["phone"]))["error"]
        == "unknown_recipe"
    )


def test_a_busy_station_queues_no_request_and_returns_no_stale_pass(station, gate):
    first, second = station.connect_executive(), station.connect_executive()
    gate.opened.set()
    assert first.send_request("test", serial="good-1")["verdict"] == "pass"
    gate.opened.clear()
    first.send_command("test", serial="good-1")
    wait_until(lambda: second.send_request("status")["busy"])
    refused = (
        second.send_request("test", serial="good-2"),
        second.send_request("select", recipe="phone"),
        second.send_request("last"),
    )
    assert [reply["error"] for reply in refused] == ["busy"] * 3
    assert second.send_request("abort")["ok"]
    assert first.read_reply()["error"] == second.send_request("last", serial="good-1")["error"] == "aborted"


def test_a_test_continues_after_its_client_disconnects(station, gate):
    disconnected_client, reconnected_client = station.connect_executive(), station.connect_executive()
    disconnected_client.send_command("test", serial="good-1")
    gate.reached.wait()
    disconnected_client.close()
    gate.opened.set()
    assert wait_until(lambda: reconnected_client.send_request("last").get("verdict")) == "pass"


def test_closing_replies_to_a_waiting_client(station, gate):
    executive = station.connect_executive()
    executive.send_command("test", serial="good-1")
    gate.reached.wait()
    station.stop()
    assert executive.read_reply()["error"] == "aborted"


def test_each_invalid_line_gets_one_error_and_has_no_side_effect(station, monkeypatch):
    monkeypatch.setattr(tcp_server, "LINE_TIMEOUT_S", 0.3)
    executive = station.connect_executive()
    cases = [
        (TEST_REQUEST + TEST_REQUEST + b"\n", ["malformed"]),
        (TEST_REQUEST[:19] + b"\n" + TEST_REQUEST[19:] + b"\n", ["malformed", "malformed"]),
        (TEST_REQUEST, ["malformed"]),
        (b" " * 300_000 + TEST_REQUEST + b"\n", ["too_long"]),
        (b"[" * 4000 + b"\n", ["malformed"]),
        (b'\xff\xfe\n[]\n\r\n{"id": {}}\n', ["malformed"] * 3),
        (b'{"command": "test", "serial": "\\ud800"}\n', ["malformed"]),
        (b'{"command": "label"}\n{"command": "select"}\n', ["bad_request"] * 2),
        (b'{"command": "test", "serial": 7}\n', ["bad_request"]),
        (b'{"command": "test", "serial": "good-1", "recipy": "phone"}\n', ["bad_request"]),
        (b'{"command": "test"}\n', ["bad_serial"]),
    ]
    for data, errors in cases:
        executive.socket.sendall(data)
        assert [executive.read_reply()["error"] for _ in errors] == errors, data[:60]
        assert executive.send_request("status", id=1)["id"] == 1
    assert station.list_stored_takes() == []


def test_fragmented_lines_are_reassembled(station):
    executive = station.connect_executive()
    stream = b"\xef\xbb\xbf" + STATUS_REQUEST + STATUS_REQUEST.replace(b"\n", b"\r\n") + STATUS_REQUEST

    @given(st.lists(st.integers(0, len(stream)), max_size=5).map(sorted))
    def check_fragmentation(split_offsets):
        for start, stop in zip([0, *split_offsets], [*split_offsets, None], strict=True):
            executive.socket.sendall(stream[start:stop])
            time.sleep(0.001)
        assert [executive.read_reply()["id"] for _ in range(3)] == [7] * 3

    check_fragmentation()


@pytest.mark.parametrize("first_line", [b"POST / HTTP/1.1\r\n", b"POST /" + b"a" * 9000 + b"\r\n", b"\x16\x03\x01\n"])
def test_the_body_of_a_browser_request_is_not_executed(station, first_line):
    browser = station.connect_executive()
    browser.socket.sendall(first_line + b"\r\n" + TEST_REQUEST + b"\n")
    assert [reply["ok"] for reply in iter(browser.read_reply, None)] in ([False], [])
    assert station.connect_executive().send_request("last")["error"] == "no_result"


def test_a_token_is_required_once_per_connection_and_never_stored(station, caplog):
    caplog.set_level(logging.DEBUG)
    station.save_settings(TcpSettings, token_sha256=hash_token("sesame"))
    for invalid_credentials in ({}, {"token": "sesam"}, {"token": hash_token("sesame")}):
        unauthenticated_client = station.connect_executive()
        assert (
            unauthenticated_client.send_request("test", serial="good-1", **invalid_credentials)["error"],
            unauthenticated_client.read_reply(),
        ) == ("token", None)
    executive = station.connect_executive()
    assert "sesame" not in str(executive.send_request("unknown", token="sesame"))
    assert executive.send_request("last")["error"] == "no_result"
    assert "sesam" not in caplog.text + (station.store.root / "station.toml").read_text()


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address")
def test_only_listed_peers_are_accepted(station):
    station.save_settings(TcpSettings, peers=["127.0.0.2"])
    assert station.connect_executive().read_reply() is None
    wait_until(lambda: "127.0.0.1 was rejected" in station.service.statuses[TcpSettings].text)
    assert station.connect_executive(source="127.0.0.2").send_request("status")["ok"]


def test_idle_connections_are_evicted_before_an_active_one(station):
    active_client = station.connect_executive()
    assert active_client.send_request("status")["ok"]
    idle = [station.connect_executive() for _ in range(listener.MAX_CONNECTIONS)]
    assert idle[0].read_reply() is None
    assert station.connect_executive().send_request("status")["ok"]
    assert active_client.send_request("status")["ok"]


def test_a_fast_peer_is_throttled_without_losing_requests(station, monkeypatch):
    monkeypatch.setattr(listener, "MAX_REQUESTS_PER_SECOND", 100)
    executive, start = station.connect_executive(), time.monotonic()
    executive.socket.sendall(STATUS_REQUEST * 50)
    assert all(executive.read_reply()["ok"] for _ in range(50))
    assert time.monotonic() - start > 0.35  # a slow machine only increases the duration


def test_integrations_default_to_disabled_and_loopback(store):
    with IntegrationService(store, None) as service:
        assert {status.health for status in service.statuses.values()} == {IntegrationHealth.OFF}
    assert not (store.root / "links").exists()
    assert not ModbusSettings().is_peer_allowed("192.0.2.1")
    remote_settings = {"enabled": True, "address": "192.0.2.9"}
    for settings, values, expected_message in [
        (ModbusSettings(), remote_settings, "as peers"),
        (ModbusSettings(), remote_settings | {"peers": ["0.0.0.0/0"]}, "wider than /8"),
        (TcpSettings(), remote_settings | {"peers": ["192.0.2.1"]}, "token"),
        (TcpSettings(), {"address": "plant-pc"}, "not an IP address"),
        (MesSettings(), {"enabled": True, "folder": "results"}, "absolute path"),
    ]:
        with pytest.raises(StationError, match=expected_message):
            settings.replace_values(**values)


def test_a_running_station_applies_new_settings_and_retries_a_port_in_use(station):
    def get_status():
        return station.service.statuses[TcpSettings]

    before = station.connect_executive()
    with socket.create_server((LOOPBACK, 0)) as other:
        port = other.getsockname()[1]
        station.save_settings(TcpSettings, port=port)
        wait_until(lambda: get_status().health is IntegrationHealth.ERROR)
        assert f"Another program is using port {port}" in get_status().text
        assert not check_integration(station.store, TcpSettings).ok
    wait_until(lambda: get_status().port == port)
    assert (before.read_reply(), check_integration(station.store, TcpSettings).ok) == (None, True)
    with (station.store.root / "station.toml").open("a") as file:
        file.write("[broken")
    wait_until(lambda: get_status().health is IntegrationHealth.ERROR)
    with socket.create_connection((LOOPBACK, port), 60) as raw_socket:
        raw_socket.sendall(STATUS_REQUEST)
        assert b'"ok": true' in raw_socket.recv(1000)


def test_a_recipe_that_a_test_names_does_not_apply_to_the_plcs_next_unit(station):
    assert station.connect_executive().send_request("test", serial="good-1", recipe="phone")["recipe"] == "phone"
    reply = station.connect_plc().run_test("good-2")
    assert (reply.recipe, reply.outcome, station.list_stored_takes()[-1].recipe) == (1, "pass", "short")
