"""The operator's workspace on the simulated fixture."""

import errno
import os
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from station.domain.recipe import CycleSettings
from station.domain.verdict import Label, Verdict
from station.recipe_editing.saving import save_recipe
from station.store.takes import TakeFilter
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.widgets.status_icons import Status
from ui.workspaces.setup.workspace import SetupWorkspace

Key = Qt.Key
CARD = "Absent card [ALSA]"


@pytest.fixture
def operator(qtbot, open_window):
    operator = OperatorDriver(qtbot, open_window())
    operator.wait_for_sign(Status.READY)
    return operator


def list_stored_takes(operator):
    return list(operator.context.store.takes.find_takes(TakeFilter()))


def test_a_scan_is_tested_once_and_shown_only_when_stored(operator):
    on_disk = []
    operator.page.verdict.painted.connect(
        lambda banner: on_disk.append((banner.sign, len(list_stored_takes(operator))))
    )
    operator.scan_serial("]C1GOOD-1\r]C1GOOD-1\r")
    banner = operator.wait_for_result()
    assert (banner.sign, banner.serial) == (Verdict.PASS, "GOOD-1")
    assert "Simulated" in banner.footnote
    assert {count for sign, count in on_disk if sign is Verdict.PASS} == {1}
    operator.press_space()
    assert not operator.context.controller_adapter.busy  # after a scan, the pedal generates no serial


def test_fail_shows_its_reason_and_marks_the_frequency_range(operator):
    banner = operator.run_test("RUB-1")
    reason = list_stored_takes(operator)[0].decision.reasons[0]
    assert banner.sign is Verdict.FAIL
    assert reason.text in banner.message
    plot = operator.page.plots.plots["rub_buzz"]
    assert not plot.band.path().isEmpty()
    lower_hz, upper_hz = (10**edge for edge in plot.regions[0].getRegion())
    assert lower_hz <= reason.start_hz * 1.001 <= upper_hz * 1.01


def test_serials_auto_increment_past_a_retest_and_a_restart(qtbot, open_window, operator):
    operator.run_test("GOOD-009")
    operator.press_space()
    assert operator.wait_for_result().serial == "GOOD-010"
    retest_banner = operator.run_test("GOOD-009")
    assert "Test 2 of 2: PASS → PASS" in retest_banner.footnote
    assert operator.page.serial_bar.serial == "GOOD-011"
    assert operator.page.history.yield_card.counts.text() == "2 passed"
    operator.window.close()

    later = OperatorDriver(qtbot, open_window(None, None))
    later.wait_for_sign(Status.READY)
    assert (later.context.recipe.name, later.context.device) == ("quick", "simulated")
    assert later.page.serial_bar.serial == "GOOD-011"


def test_a_new_serial_clears_the_last_verdict(operator):
    operator.run_test("GOOD-1")
    operator.type_text("G")
    assert operator.wait_for_sign(Status.READY).serial == "G"
    assert not any(plot.lines for plot in operator.page.plots.plots.values())
    operator.press_and_wait(Key.Key_F2)
    assert list_stored_takes(operator)[0].label is None


def test_duplicate_scan_keeps_the_verdict(operator, monkeypatch):
    monkeypatch.setattr("ui.components.key_router.DUPLICATE_SCAN_WINDOW_S", 60)
    operator.scan_serial("RUB-1\r")
    operator.wait_for_result()
    operator.scan_serial("RUB-1\r")
    assert (operator.banner.sign, operator.page.serial_bar.field.text()) == (Verdict.FAIL, "")


def test_a_partial_serial_typed_across_a_test_is_not_tested(operator):
    operator.type_text("GOOD-1 GO")
    operator.wait_for_result()
    operator.send_event("OD-2 ", gap_ms=140, after_ms=140)
    assert (operator.banner.sign, operator.page.serial_bar.field.text()) == (Verdict.PASS, "")
    assert "Wait for the verdict" in operator.window.toast.text()


def test_escape_stores_nothing_and_pedal_retries_the_same_serial(operator):
    operator.type_text("GOOD-5 ")
    operator.press_key(Key.Key_Escape)
    assert operator.wait_for_result().sign is Status.STOPPED
    assert not list_stored_takes(operator)
    operator.press_and_wait(Key.Key_F12)
    assert (operator.wait_for_result().sign, operator.banner.serial) == (Verdict.PASS, "GOOD-5")


def test_scan_during_a_test_is_refused_with_a_notice(operator):
    operator.scan_serial("GOOD-1\r")
    operator.scan_serial("GOOD-2\r")
    operator.press_space()
    operator.wait_for_result()
    assert [take.serial for take in list_stored_takes(operator)] == ["GOOD-1"]
    assert "GOOD-2" in operator.window.toast.text()
    operator.scan_serial("GOOD-2\r", after_ms=900)
    assert operator.wait_for_result().serial == "GOOD-2"


def test_an_automatic_repeat_is_shown(operator):
    banner = operator.run_test("GOOD-NOISE-1")
    assert any("2 of 3" in painted.message for painted in operator.painted_banners)
    assert Verdict.RETEST not in [painted.sign for painted in operator.painted_banners]
    assert (banner.sign, "2 sweeps" in banner.footnote) == (Verdict.PASS, True)


def test_a_retest_keeps_its_serial_and_accepts_no_label(operator, quick_recipe):
    operator.context.update_selection(recipe=quick_recipe.model_copy(update={"cycle": CycleSettings(max_takes=1)}))
    assert operator.run_test("GOOD-NOISE-1").sign is Verdict.RETEST
    operator.press_and_wait(Key.Key_F1)
    assert list_stored_takes(operator)[0].label is None
    assert operator.page.serial_bar.serial == "GOOD-NOISE-1"


def test_label_keys_apply_to_the_displayed_unit(operator):
    operator.run_test("RUB-1")
    operator.run_test("GOOD-2")
    operator.press_and_wait(Key.Key_F1)
    recent = operator.page.history.recent
    position = recent.visualRect(recent.model().index(1)).center()
    operator.qtbot.mouseClick(recent.viewport(), Qt.MouseButton.LeftButton, pos=position)
    assert (operator.banner.serial, operator.banner.is_earlier_result) == ("RUB-1", True)
    operator.press_and_wait(Key.Key_F3)
    assert [(take.label, take.labelled_defect) for take in list_stored_takes(operator)] == [
        (Label.BAD, "rub"),
        (Label.GOOD, None),
    ]
    assert operator.page.history.yield_card.yield_label.text() == "50.0%"
    operator.press_and_wait(Key.Key_Escape)
    assert (operator.banner.serial, operator.banner.is_earlier_result) == ("GOOD-2", False)
    assert operator.page.label_bar.good_button.isChecked()
    operator.page.label_bar.good_button.click()
    operator.wait_for_worker()
    assert list_stored_takes(operator)[1].label is None


def test_a_recipe_with_no_judge_collects_units(operator):
    operator.context.store.judges.retire_judge("quick", simulated=False)
    banner = operator.run_test("GOOD-1")
    assert banner.sign is Verdict.UNJUDGED
    assert "Engineer tab" in banner.message
    assert operator.page.history.yield_card.yield_label.text() == "–"


def test_a_full_disk_gives_an_error_and_no_verdict(operator, monkeypatch):
    def raise_disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", raise_disk_full)
        banner = operator.run_test("GOOD-1")
    assert (banner.sign, "full" in banner.message) == (Status.ERROR, True)
    assert not any(isinstance(painted.sign, Verdict) for painted in operator.painted_banners)
    operator.press_space()
    assert (operator.wait_for_result().sign, operator.banner.serial) == (Verdict.PASS, "GOOD-1")


def test_recipe_and_device_are_not_selected_automatically(qtbot, open_window):
    operator = OperatorDriver(qtbot, open_window(None, None))
    operator.press_space()
    assert (operator.banner.sign, operator.context.device) == (Status.SET_UP, None)
    for choice, value in ((operator.window.setup_bar.recipe, "quick"), (operator.window.setup_bar.device, "simulated")):
        choice.activated.emit(choice.findData(value))
    operator.wait_for_sign(Status.READY)


def test_an_uncalibrated_device_shows_the_form_which_ignores_scans(qtbot, open_window):
    operator = OperatorDriver(qtbot, open_window(device=CARD))
    form, calibrations = operator.page.calibration, operator.context.store.calibrations
    operator.scan_serial("0042\r")
    assert form.isVisible()
    assert (operator.banner.sign, form.output_volts.text(), calibrations.load_current_profile(CARD)) == (
        Status.SET_UP,
        "",
        None,
    )
    for typed, expected_error in (
        ("", "Enter the output"),
        ("4 V", "no unit"),
        ("4000", "implausible"),
        ("nan", "a number such as"),
    ):
        form.output_volts.setText(typed)
        form.save_button.click()
        assert expected_error in form.error_label.text()
    assert calibrations.load_current_profile(CARD) is None
    assert "Set-up" in operator.banner.message
    form.setup_button.click()
    assert (form.isVisible(), operator.window.findChild(SetupWorkspace).isVisible()) == (False, True)


@pytest.mark.parametrize("reopened", [False, True])
def test_recipe_version_saved_elsewhere_applies_to_the_next_unit(operator, quick_recipe, reopened):
    context, later = operator.context, quick_recipe.model_copy(update={"description": "later"})
    operator.run_test("GOOD-1")
    save_recipe(context.store, later)
    if reopened:
        context.update_selection(device=CARD)
        context.update_selection(device="simulated")
        operator.wait_for_sign(Status.READY)
    assert operator.run_test("GOOD-2").sign is Verdict.PASS
    assert {take.serial: take.recipe_version for take in list_stored_takes(operator)} == {"GOOD-1": 1, "GOOD-2": 2}
    assert (context.recipe, context.store.recipes.list_versions("quick")) == (later, [1, 2])


def test_closing_in_mid_sweep_stores_nothing_and_does_not_wait(qtbot, operator, quick_recipe):
    sweep = quick_recipe.sweep.model_copy(update={"duration_s": 8})
    operator.context.update_selection(recipe=quick_recipe.model_copy(update={"name": "long", "sweep": sweep}))
    operator.wait_for_sign(Status.READY)
    operator.press_space()
    qtbot.wait(200)
    start = time.monotonic()
    operator.window.close()
    assert time.monotonic() - start < 6
    assert not list_stored_takes(operator)


def test_user_input_is_plain_text_and_window_fits_a_small_screen(operator):
    serial = "<h1>良品{0}" + "W" * 150
    operator.page.serial_bar.field.setText(serial)
    operator.press_space()
    assert operator.wait_for_result().serial == serial
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in operator.window.findChildren(QLabel))
    minimum_size = operator.window.layout().minimumSize()
    assert (minimum_size.width() <= 1366, minimum_size.height() <= 700) == (True, True)
    operator.window.resize(1366, 768)
    operator.wait_for_worker()
    assert operator.page.verdict.width() * operator.page.verdict.height() >= 1366 * 768 / 3
