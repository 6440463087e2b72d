"""TCP's `last` never returns a pass that a later request or label has superseded."""

import shutil

import pytest

from station.common.file_io import DiskFullError
from station.domain.check_limits import ShiftCheck
from station.domain.recipe import SerialSettings
from station.domain.verdict import Label
from station.store.store import Store
from tests.station.integrations.conftest import StationHarness


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [({}, "retest_limit"), ({"recipe": "absent"}, "unknown_recipe"), ({"recipy": "phone"}, "aborted")],
)
def test_a_refused_test_supersedes_the_pass_across_other_tests_and_a_restart(station, arguments, expected_error):
    station.revise_recipe(serials=SerialSettings(most_tests=1))
    executive = station.connect_executive()
    assert executive.send_request("test", serial="good-1")["verdict"] == "pass"
    assert not executive.send_request("test", serial="GOOD-1", **arguments)["ok"]
    assert (
        executive.send_request("last")["error"]
        == executive.send_request("last", serial="good-1")["error"]
        == expected_error
    )
    executive.send_request("test", serial="good-2")
    station.stop()
    executive = station.connect_executive()
    assert executive.send_request("last", serial="good-1")["error"] == expected_error
    assert executive.send_request("last", serial="good-2")["verdict"] == "pass"


def test_a_plc_start_that_is_refused_supersedes_the_pass_until_the_next_result(station):
    plc, executive = station.connect_plc(), station.connect_executive()
    assert [plc.run_test("good-1").error, plc.run_test("good-1", recipe=9).error, plc.run_test("good-2").error] == [
        0,
        4,
        0,
    ]
    assert executive.send_request("last", serial="good-1")["error"] == "unknown_recipe"
    assert [plc.run_test(serial).outcome for serial in ("good-1", "good-3")] == ["pass", "pass"]
    assert executive.send_request("last", serial="good-1")["verdict"] == "pass"


def test_an_aborted_or_killed_test_supersedes_the_pass(station, gate, tmp_path_factory):
    plc, executive = station.connect_plc(), station.connect_executive()
    gate.opened.set()
    plc.run_test("good-1")
    gate.opened.clear()
    gate.reached.clear()
    plc.assert_start("good-1")
    gate.reached.wait()
    # A copy of the store during the sweep equals the store of a killed station.
    copy = tmp_path_factory.mktemp("killed") / "store"
    shutil.copytree(station.store.root, copy, ignore=shutil.ignore_patterns("*.sqlite*", "*.lock"))
    executive.send_request("abort")
    plc.wait_for_outcome(1)
    gate.opened.set()
    executive.send_request("test", serial="good-2")
    assert executive.send_request("last", serial="good-1")["error"] == "aborted"
    with Store(copy) as store:
        restarted = StationHarness(store, station.recipe)
        client = restarted.connect_executive()
        reply = client.send_request("last", serial="good-1")
        client.close()
        restarted.stop()
    assert (reply["ok"], reply["error"]) == (False, "aborted")


def test_a_full_disk_does_not_restore_the_superseded_pass(station, monkeypatch):
    def raise_disk_full(*_):
        raise DiskFullError(station.store.root)

    executive = station.connect_executive()
    executive.send_request("test", serial="good-1")
    with monkeypatch.context() as patch:
        patch.setattr(station.store.events, "add_events", raise_disk_full)
        assert executive.send_request("test", serial="good-1")["error"] == "disk_full"
    executive.send_request("test", serial="good-2")
    assert executive.send_request("last", serial="good-1")["error"] == "disk_full"


def test_a_bad_label_turns_the_last_pass_into_a_fail(station):
    executive = station.connect_executive()
    executive.send_request("test", serial="good-1")
    station.store.label_take(station.list_stored_takes()[0], Label.BAD)
    for reply in (executive.send_request("last"), executive.send_request("last", serial="good-1")):
        assert (reply["verdict"], "labelled bad" in reply["reasons"][0]) == ("fail", True)


def test_a_golden_units_pass_is_reported_as_unjudged(station):
    station.revise_recipe(shift_check=ShiftCheck(golden_serial="golden", bad_serial="rub", every_units=9))
    executive = station.connect_executive()
    for reply in (executive.send_request("test", serial="golden"), executive.send_request("last")):
        assert (reply["verdict"], reply["purpose"]) == ("unjudged", "check")
    assert station.list_stored_takes()[0].decision.verdict == "pass"
