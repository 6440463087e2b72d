"""Station warnings and the station alarm in the operator's workspace."""

from typing import override

import pytest
from PySide6.QtGui import QPainter

from station.domain.recipe import AuditSettings
from station.domain.verdict import Verdict, WarningCode
from tests.station.integrations.fault_injection import WARNINGS, FaultInjector
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.core.theme import px
from ui.widgets.status_icons import Status
from ui.workspaces.operator.verdict_panel import MAX_WARNING_FONT_SIZE


@pytest.fixture
def operator(qtbot, open_window, window_store, quick_recipe):
    window_store.register_recipe(quick_recipe.model_copy(update={"audit": AuditSettings(rate=1)}))
    operator = OperatorDriver(qtbot, open_window())
    operator.context.controller_adapter.controller.paced = False
    operator.wait_for_sign(Status.READY)
    return operator


def test_warnings_appear_with_the_verdict_and_persist_until_a_valid_take_has_none(operator, monkeypatch):
    faults, strip = FaultInjector(monkeypatch), operator.page.warning_strip
    faults.warnings = tuple(WARNINGS.values())
    operator.window.resize(1366, 700)
    operator.run_test("GOOD-1")
    first_painted = next(banner for banner in operator.painted_banners if banner.sign is Verdict.PASS)
    assert "AUDIT" in first_painted.flag
    assert "AMBIENT MICROPHONE" in first_painted.flag
    assert (strip.isVisible(), strip.lines) == (True, [warning.text for warning in faults.warnings])
    assert operator.window.height() == 700
    assert operator.page.verdict.height() >= 700 / 3

    faults.warnings, faults.has_dropouts = (), True
    assert operator.run_test("GOOD-2").sign is Verdict.RETEST
    assert ("AMBIENT MICROPHONE" in operator.banner.flag, len(strip.lines)) == (True, len(WARNINGS))

    faults.warnings, faults.has_dropouts = (WARNINGS[WarningCode.CROSSTALK],), False
    assert operator.run_test("GOOD-3").flag == "SET THIS UNIT ASIDE FOR AUDIT"
    assert strip.lines == [faults.warnings[0].text]
    faults.warnings = ()
    operator.run_test("GOOD-4")
    assert not strip.isVisible()


def test_alarm_has_its_own_headline_and_persists_until_a_valid_take(operator, monkeypatch):
    faults, strip = FaultInjector(monkeypatch), operator.page.warning_strip
    faults.has_dropouts = True
    assert operator.run_test("GOOD-1").sign is Verdict.RETEST
    alarm = operator.run_test("GOOD-2")
    assert (alarm.headline, alarm.serial, alarm.flag, strip.isVisible()) == ("ALARM", "GOOD-2", "", False)
    assert "lost samples" in alarm.message
    assert "start again" in alarm.footnote
    operator.press_space()
    assert (operator.banner.sign, operator.banner.flag) == (Status.TESTING, "STATION ALARM")
    assert strip.lines == [alarm.message]
    assert operator.wait_for_result().headline == "ALARM"

    faults.has_dropouts = False
    operator.press_space()
    passed = operator.wait_for_result()
    assert (passed.sign, passed.serial) == (Verdict.PASS, "GOOD-2")
    assert ("ALARM" in passed.flag, strip.isVisible()) == (False, False)


@pytest.mark.parametrize("has_untested_unit", [False, True])
def test_the_alarms_cause_is_larger_than_an_earlier_warning(operator, monkeypatch, has_untested_unit):
    font_sizes = {}

    class RecordingPainter(QPainter):
        @override
        def drawText(self, *arguments):
            font_sizes[arguments[-1].replace("\N{NO-BREAK SPACE}", " ")] = self.font().pixelSize()
            super().drawText(*arguments)

    operator.window.resize(1366, 768)
    faults = FaultInjector(monkeypatch)
    faults.warnings = (WARNINGS[WarningCode.AMBIENT_INPUT],)
    operator.scan_serial("GOOD-1\r" + "GOOD-9\r" * has_untested_unit)
    operator.wait_for_result()
    faults.warnings, faults.has_dropouts = (), True
    operator.run_test("GOOD-2")
    alarm = operator.run_test("GOOD-3")
    monkeypatch.setattr("ui.workspaces.operator.verdict_panel.QPainter", RecordingPainter)
    operator.window.grab()
    assert (alarm.headline, "AMBIENT" in alarm.flag, "NOT TESTED" in alarm.flag) == ("ALARM", False, has_untested_unit)
    assert operator.page.warning_strip.lines[0] == WARNINGS[WarningCode.AMBIENT_INPUT].text
    assert font_sizes[alarm.message] > px(MAX_WARNING_FONT_SIZE)
