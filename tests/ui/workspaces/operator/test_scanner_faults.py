"""Lost terminators, slow scanners and stalled scans in the operator's workspace."""

import pytest

from station.domain.verdict import Verdict
from station.sequencer.scanner import SerialValidator
from station.store.takes import TakeFilter
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.widgets.status_icons import Status


@pytest.fixture
def operator(qtbot, open_window):
    operator = OperatorDriver(qtbot, open_window())
    operator.context.controller_adapter.controller.paced = False
    operator.wait_for_sign(Status.READY)
    return operator


def list_stored_serials(operator):
    operator.wait_until(lambda: not operator.page.keyboard._idle_timer.isActive())
    operator.wait_for_result()
    return [take.serial for take in operator.context.store.takes.find_takes(TakeFilter())]


@pytest.mark.parametrize(
    ("first", "second", "gap_ms"),
    [("GOOD-440", "GOOD-441", 6), ("GOOD-9", "RUB-10", 6), ("1234", "1235", 6), ("good-440", "good-441", 90)],
)
def test_two_scans_with_a_lost_enter_are_refused(operator, first, second, gap_ms):
    operator.send_event(first, gap_ms=gap_ms)
    operator.send_event(f"{second}\r", gap_ms=gap_ms)
    assert (list_stored_serials(operator), operator.banner.headline) == ([], "REFUSED")
    operator.press_space()
    assert list_stored_serials(operator) == []
    operator.send_event(f"{second}\r", gap_ms=gap_ms, after_ms=2000)
    assert list_stored_serials(operator) == [second]


def test_a_stalled_scan_is_accepted_when_repeated_or_in_a_recent_format(operator):
    for serial, expected in (("GOOD-440", []), ("GOOD-440", ["GOOD-440"]), ("GOOD-441", ["GOOD-440", "GOOD-441"])):
        operator.scan_serial(serial[:5], after_ms=2000)
        operator.scan_serial(f"{serial[5:]}\r", after_ms=300)
        assert list_stored_serials(operator) == expected


@pytest.mark.parametrize(
    ("serial", "suffixes", "recent", "expected"),
    [
        ("SN-0042", ["42"], [], True),
        ("SN-0SN-0042", ["SN-0042"], [], False),
        ("10011002", [], ["1000"], False),
        ("10011002", [], ["1000", "10011001"], True),
        ("10", [], ["9"], True),
        ("A1234A5678", [], ["A1234A5677"], True),
        ("GOOD-2GOOD-3", [], ["GOOD-0GOOD-1", "GOOD-1"], False),
    ],
)
def test_the_validator_uses_the_pattern_and_the_recent_serials(serial, suffixes, recent, expected):
    validator = SerialValidator(lambda: recent, lambda text: text.startswith("SN-"))
    assert validator.validate_serial(serial, suffixes) is expected


@pytest.mark.parametrize("gap_ms", [45, 90])
def test_the_enter_between_two_slow_scans_ends_the_first(operator, gap_ms):
    operator.send_event("good-610\r", gap_ms=gap_ms)
    operator.send_event("good-611\r", gap_ms=gap_ms, after_ms=30)
    assert list_stored_serials(operator) == ["good-610"]
    assert "NOT TESTED: good-611" in operator.banner.flag


def test_two_short_slow_scans_are_not_concatenated(operator):
    operator.send_event("12\r13\r", gap_ms=45)
    assert (list_stored_serials(operator), operator.banner.headline) == ([], "REFUSED")


@pytest.mark.parametrize("index", [3, 8])
def test_a_slow_scan_that_begins_during_a_test_is_flagged_until_it_is_tested(operator, index):
    sent = "rub-621\r"
    operator.scan_serial("good-620\r")
    operator.send_event(sent[:index], gap_ms=90, after_ms=200)
    operator.wait_for_result()
    operator.send_event(sent[index:], gap_ms=90, after_ms=90)
    assert (operator.banner.sign, operator.banner.flag) == (Verdict.PASS, "NOT TESTED: rub-621. Scan it again.")
    operator.send_event(sent, gap_ms=90)
    assert (list_stored_serials(operator), operator.banner.flag) == (["good-620", "rub-621"], "")


@pytest.mark.parametrize(("parts", "gap_ms"), [(["rub-621"], 90), (["rub-621", "rub-622\r"], 6)])
def test_an_unreadable_scan_during_a_test_is_flagged_until_the_next_test(operator, parts, gap_ms):
    operator.scan_serial("good-620\r")
    for part in parts:
        operator.send_event(part, gap_ms=gap_ms)
    assert list_stored_serials(operator) == ["good-620"]
    assert "NOT TESTED" in operator.banner.flag
    operator.scan_serial("good-623\r", after_ms=2000)
    assert operator.wait_for_result().flag == ""


def test_a_slow_scan_in_another_tab_is_flagged(operator):
    operator.page.hide()
    operator.window.setFocus()
    operator.send_event("rub-621\r", gap_ms=90)
    assert "NOT TESTED: rub-621" in operator.banner.flag
