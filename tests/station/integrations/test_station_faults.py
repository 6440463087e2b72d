"""Station warnings and the station alarm over Modbus and TCP."""

from station.domain.verdict import WarningCode
from tests.station.integrations.fault_injection import WARNINGS, FaultInjector


def test_both_servers_report_warnings_with_the_verdict(station, monkeypatch):
    faults, plc, executive = FaultInjector(monkeypatch), station.connect_plc(), station.connect_executive()
    faults.warnings = (WARNINGS[WarningCode.AMBIENT_INPUT], WARNINGS[WarningCode.CLOCK_DRIFT])
    snapshot = plc.run_test("good-1")
    assert (snapshot.outcome, "warning" in snapshot.bits, snapshot.warnings) == ("pass", True, 1 + 8)
    assert station.connect_modbus().read_discrete_inputs(14).bits[0] is True
    assert station.connect_modbus().read_holding_registers(109).registers == [1 + 8]
    reply = executive.send_request("test", serial="good-2")
    assert (reply["verdict"], reply["warnings"]) == ("pass", [warning.text for warning in faults.warnings])

    faults.warnings = ()
    snapshot = plc.run_test("good-3")
    assert ("warning" in snapshot.bits, snapshot.warnings) == (False, 0)
    assert executive.send_request("test", serial="good-4")["warnings"] == []


def test_both_servers_report_the_alarm_until_a_take_is_valid(station, monkeypatch):
    faults, plc, executive = FaultInjector(monkeypatch), station.connect_plc(), station.connect_executive()
    faults.has_dropouts = True
    first, second = plc.run_test("good-1"), plc.run_test("good-2")
    assert [(first.outcome, first.error), (second.outcome, second.error)] == [("retest", 0), ("error", 12)]
    reply = executive.send_request("test", serial="good-3")
    assert (reply["ok"], reply["error"], "lost samples" in reply["message"]) == (False, "station_alarm", True)

    faults.has_dropouts = False
    assert plc.run_test("good-2").outcome == executive.send_request("test", serial="good-3")["verdict"] == "pass"
