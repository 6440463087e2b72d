from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from PySide6.QtCore import Qt

from calibration.profile import CalibrationProfile
from station.domain.recipe import Recipe
from station.domain.verdict import Decision, Verdict
from station.domain.yields import Yields
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.widgets.status_icons import Status
from ui.workspaces.operator.banners import create_result_banner
from ui.workspaces.recipes.workspace import RecipeWorkspace
from ui.workspaces.setup.diagnostics_page import DiagnosticsPage


@pytest.fixture
def create_operator(qtbot, open_window, window_store, quick_recipe):
    def create_operator(**sections):
        window_store.register_recipe(Recipe.model_validate(quick_recipe.model_dump() | sections))
        operator = OperatorDriver(qtbot, open_window())
        operator.wait_for_sign(Status.READY)
        operator.notices = []
        operator.context.notice_posted.connect(operator.notices.append)
        return operator

    return create_operator


def test_failure_alert_persists_until_a_pass_and_audited_unit_passes(create_operator):
    operator = create_operator(audit={"rate": 1}, serials={"alert_after_fails": 1})
    assert "Consecutive failures: 1" in operator.run_test("RUB-1").flag
    operator.type_text("GOOD-1")
    assert "Consecutive failures" in operator.wait_for_sign(Status.READY).flag
    operator.press_space()
    assert (operator.wait_for_result().sign, operator.banner.flag) == (Verdict.PASS, "SET THIS UNIT ASIDE FOR AUDIT")
    for decision, expected_diagnosis in (
        (Decision(Verdict.FAIL, defect="rub"), "Defect type: Coil rub"),
        (Decision(Verdict.FAIL, defect="unknown"), "Defect type: Unknown"),
        (Decision(Verdict.RETEST, noise="horn"), "Noise: horn"),
    ):
        assert (
            create_result_banner(replace(operator.page.displayed_record, decision=decision)).diagnosis
            == expected_diagnosis
        )


def test_unit_at_retest_limit_is_refused_until_a_retest_is_allowed(create_operator):
    operator = create_operator(serials={"most_tests": 1})
    bar = operator.page.serial_bar
    operator.run_test("RUB-1")
    assert (operator.run_test("RUB-1").headline, bar.serial) == ("REFUSED", "RUB-2")
    assert "failed the last" in operator.banner.message
    bar.allow_retest_button.click()
    operator.wait_for_sign(Status.READY)
    operator.press_space()
    assert operator.wait_for_result().sign is Verdict.FAIL
    assert "already been tested" in operator.notices[-1]


def test_scan_sets_the_lot_only_after_the_scan_button_is_pressed(create_operator):
    operator = create_operator()
    lot = operator.page.serial_bar.lot
    lot.edit.setFocus()
    operator.type_text("L 7")
    operator.scan_serial("GOOD-1\r", after_ms=1500)
    assert (operator.banner.sign, operator.banner.serial) == (Status.READY, "GOOD-1")
    operator.press_space()
    operator.wait_for_sign(Verdict.PASS)
    assert (operator.page.displayed_record.serial, operator.page.displayed_record.lot) == ("GOOD-1", "L 7")
    lot.scan_button.click()
    operator.scan_serial("LOT-0008\r")
    operator.run_test("GOOD-2")
    assert (operator.page.displayed_record.serial, operator.page.displayed_record.lot) == ("GOOD-2", "LOT-0008")


def test_enter_in_the_lot_field_starts_no_test(create_operator):
    operator = create_operator()
    operator.page.serial_bar.lot.edit.setFocus()
    operator.type_text("L7\r")
    operator.wait_until(lambda: not operator.page.keyboard._idle_timer.isActive())
    assert (operator.context.lot, operator.banner.sign) == ("L7", Status.READY)


def test_interrupted_scan_is_refused_and_pedal_generates_no_serial(create_operator):
    operator = create_operator()
    operator.run_test("GOOD-1")
    operator.scan_serial("G", after_ms=2000)
    operator.scan_serial("OOD-22\r", after_ms=200)
    assert (operator.banner.headline, "interrupted" in operator.banner.message) == ("REFUSED", True)
    operator.press_space()
    assert (operator.banner.headline, operator.context.controller_adapter.busy) == ("REFUSED", False)


def test_not_tested_persists_until_each_unit_has_a_verdict_or_escape(create_operator):
    operator = create_operator(audit={"rate": 0})
    operator.type_text("GOOD-1 ")
    for serial in ("GOOD-2", "GOOD-3"):
        operator.scan_serial(f"{serial}\r")
    operator.wait_for_result()
    assert operator.run_test("GOOD-4").flag == "NOT TESTED: GOOD-2, GOOD-3. Scan them again."
    assert operator.run_test("good-2").flag == "NOT TESTED: GOOD-3. Scan it again."
    operator.press_and_wait(Qt.Key.Key_Escape)
    assert (operator.banner.sign, operator.banner.flag) == (Verdict.PASS, "")


def test_a_scan_selects_the_recipe(create_operator, window_store, quick_recipe):
    operator = create_operator(serials={"pattern": "Q*"})
    window_store.register_recipe(
        Recipe.model_validate(quick_recipe.model_dump() | {"name": "b", "serials": {"pattern": "B*"}})
    )
    operator.page.serial_bar.options.recipe_by_serial.trigger()
    operator.scan_serial("B-001\r")
    operator.wait_for_sign(Verdict.UNJUDGED)
    assert operator.page.displayed_record.recipe == operator.window.setup_bar.recipe.currentText() == "b"
    operator.scan_serial("X-001\r")
    assert "matches no recipe" in operator.wait_for_sign(Status.ERROR).message


def test_scan_on_another_tab_is_reported_and_starts_no_test(create_operator):
    operator = create_operator()
    operator.page.serial_bar.options.diagnostics.trigger()
    operator.wait_until(lambda: operator.window.findChildren(DiagnosticsPage))
    page = operator.window.findChild(DiagnosticsPage)
    page.rerun_button.setFocus()
    operator.scan_serial("SN-0042\r")
    operator.wait_until(lambda: operator.notices)
    assert operator.notices == ["SN-0042 has not been tested. Open the Test tab, and scan it again."]
    operator.wait_until(lambda: page.results)
    assert (page.results[0].severity, operator.context.controller_adapter.busy) == ("warning", False)


def test_full_screen_is_persisted_and_a_clicked_tab_is_built_in_stages(create_operator, open_window):
    operator = create_operator()
    window = operator.window
    operator.page.serial_bar.options.full_screen.trigger()
    next(tab for tab in window._tabs.buttons() if tab.text() == "Recipe").click()
    assert not window.findChildren(RecipeWorkspace)
    operator.wait_until(lambda: any(page.isVisible() for page in window.findChildren(RecipeWorkspace)))
    assert window.isFullScreen()
    window.close()
    reopened_window = open_window()
    reopened_window.show_window()
    assert reopened_window.isFullScreen()


def test_start_without_a_serial_clears_the_previous_pass(create_operator):
    operator = create_operator()
    operator.scan_serial("GOOD-1\r")
    operator.wait_for_sign(Verdict.PASS)
    operator.press_space()  # the next unit's label did not scan
    assert (operator.banner.headline, operator.banner.serial, operator.page.displayed_record) == ("REFUSED", "", None)


def test_refused_scan_is_flagged_beside_the_previous_verdict(create_operator):
    operator = create_operator(audit={"rate": 1})
    operator.type_text("GOOD-1 ")
    operator.scan_serial("RUB-2\r")
    assert operator.wait_for_result().sign is Verdict.PASS
    assert "NOT TESTED: RUB-2" in operator.banner.flag
    assert "AUDIT" in operator.banner.flag
    assert operator.page.serial_bar.serial is None  # or the pedal would test RUB-2 as GOOD-2
    operator.scan_serial("RUB-2\r")
    assert operator.wait_for_sign(Verdict.FAIL).flag == ""
    operator.wait_for_worker()
    operator.page.keyboard.scanned_elsewhere.emit("GOOD-3")
    assert (operator.banner.serial, operator.banner.flag) == ("RUB-2", "NOT TESTED: GOOD-3. Scan it again.")


def test_no_serial_is_offered_that_the_pattern_would_refuse(create_operator):
    operator = create_operator(serials={"pattern": "GOOD-#"})
    bar = operator.page.serial_bar
    assert (bar.serial, operator.banner.footnote) == (None, "")
    assert "pedal" not in operator.banner.message
    operator.run_test("GOOD-8")
    assert bar.serial == "GOOD-9"
    operator.press_space()
    operator.wait_for_result()
    assert bar.serial is None


@pytest.mark.parametrize(
    ("typed", "shifted", "serial"),
    [("good-1", "good", "GOOD-1"), ("good-1", "", "good-1"), ("Good-1", "G", "Good-1"), ("gOOD-1", "g", "gOOD-1")],
)
def test_caps_lock_does_not_give_a_scanned_unit_a_second_serial(create_operator, typed, shifted, serial):
    operator = create_operator()
    operator.page.serial_bar.start_on_scan.setChecked(False)
    operator.shifted = shifted
    operator.scan_serial(f"{typed}\r")
    assert operator.banner.serial == serial


def test_simulated_fixture_on_a_real_station_is_flagged(create_operator, window_store):
    window_store.calibrations.add_profile(CalibrationProfile(device="Card", output_volts_at_full_scale=4))
    passed = create_operator(audit={"rate": 0}).run_test("GOOD-1")
    assert (passed.sign, passed.flag) == (Verdict.PASS, "SIMULATED: NO REAL UNIT IS TESTED")


def test_large_counts_are_not_clipped_and_verdict_keeps_a_third_of_the_height(create_operator, qapp):
    operator = create_operator()
    operator.wait_for_worker()
    operator.window.resize(1366, 700)  # 1366 x 768 minus the task bar and title bar
    card = operator.page.history.yield_card
    card.show_yields(Yields(*[1234] * 5), None)
    for _ in range(5):  # a layout change propagates one parent per event loop iteration
        qapp.processEvents()
    assert card.counts.sizeHint().width() <= card.counts.width()
    assert operator.page.verdict.height() >= operator.window.height() / 3


@pytest.mark.parametrize(("days", "badge"), [(360, "CALIBRATION DUE"), (370, "CALIBRATION EXPIRED")])
def test_badge_distinguishes_expired_from_due_calibration(open_window, window_store, days, badge):
    measured = datetime.now(UTC) - timedelta(days=days)
    window_store.calibrations.add_profile(
        CalibrationProfile(device="Card", created=measured, output_volts_at_full_scale=4)
    )
    assert open_window(recipe=None, device="Card").setup_bar.badge.text() == badge


def test_a_pass_that_is_labelled_bad_turns_red_until_the_label_is_withdrawn(create_operator):
    operator = create_operator()
    operator.run_test("GOOD-1")
    operator.press_and_wait(Qt.Key.Key_F2)
    assert (operator.banner.sign, operator.banner.headline) == (Verdict.FAIL, "LABELLED BAD")
    operator.page.label_bar.bad_button.click()
    operator.wait_for_worker()
    assert (operator.banner.sign, operator.banner.headline) == (Verdict.PASS, "")


def test_a_fail_with_another_recipe_is_flagged(create_operator, window_store, quick_recipe):
    operator = create_operator()
    operator.run_test("RUB-1")
    window_store.register_recipe(other := quick_recipe.model_copy(update={"name": "other"}))
    operator.context.update_selection(recipe=other)
    assert operator.run_test("RUB-1").flag == "FAILED WITH RECIPE quick"
    assert "failed with the recipe 'quick'" in operator.notices[-1]
