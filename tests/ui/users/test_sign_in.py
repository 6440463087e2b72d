import pytest
from PySide6.QtCore import Qt

from station.domain.verdict import Verdict
from station.store.user_registry import Role
from station.store.user_settings import UserSettings
from tests.station.store.fast_pin_hashing import fast_pin_hashing  # noqa: F401
from tests.ui.workspaces.operator.driver import OperatorDriver
from tests.ui.workspaces.recipes.driver import EditorDriver
from ui.widgets.status_icons import Status

PIN = "2468"


@pytest.fixture
def operator(qtbot, open_window, window_store):
    window_store.save_settings("people", UserSettings(idle_minutes=60))
    window_store.users.add_user("Op", Role.OPERATOR, PIN)
    window_store.users.add_user("Eng", Role.ENGINEER, PIN)
    operator = OperatorDriver(qtbot, open_window())
    operator.wait_for_sign(Status.READY)
    return operator


def sign_in(operator, name):
    card = operator.window.sign_in
    if not card.isVisible():
        operator.window.user_button.click()
    card.name.select_value(name)
    operator.type_text(f"{PIN}\r")
    operator.wait_until(lambda: not card.isVisible())


def test_measurement_during_pin_entry_affects_neither_pin_nor_serial(operator):
    window = operator.window
    window.user_button.click()
    window.sign_in.name.select_value("Op")
    operator.type_text(PIN[:2])
    operator.context.controller_adapter.start_test("GOOD-1")
    operator.wait_for_sign(Verdict.PASS)
    operator.type_text(f"{PIN[2:]}\r")
    operator.wait_until(lambda: window.user_button.text() == "Op")
    assert operator.page.serial_bar.field.text() == ""
    operator.run_test("GOOD-2")
    operator.press_and_wait(Qt.Key.Key_F1)
    record = operator.page.displayed_record
    assert (record.operator, operator.context.store.list_label_history(record)[0].user_name) == ("Op", "Op")


@pytest.mark.parametrize("gap_ms", [6, 140])
def test_pin_entry_signs_in_at_any_typing_speed_and_starts_no_test(operator, gap_ms):
    window = operator.window
    window.user_button.click()
    window.sign_in.name.select_value("Op")
    operator.send_event(f"{PIN}\r", gap_ms=gap_ms)
    operator.wait_until(lambda: window.user_button.text() == "Op" and not operator.page.keyboard._idle_timer.isActive())
    assert (operator.banner.sign, operator.page.serial_bar.field.text()) == (Status.READY, "")


def test_saving_a_recipe_requires_an_engineer_and_keeps_the_draft(qtbot, operator):
    editor = EditorDriver(qtbot, operator.window)
    editor.open_page("line")
    editor.type_text("serials.pattern", r"SN\d+")
    assert "not a regular expression" in editor.get_field_error("serials.pattern")
    editor.type_text("serials.pattern", "SN#{4}")
    editor.type_text("audit.rate", "2,5")
    editor.open_page("array")
    editor.toggle_switch("array")
    editor.type_text("array.positions_m", "0 0,04 0,08 0,12")
    editor.click_button(editor.header.save_button)
    assert (operator.window.sign_in.name.currentData(), editor.draft.has_unsaved_changes) == ("Eng", True)
    sign_in(operator, "Eng")
    saved = editor.save_recipe()
    assert (saved.serials.pattern, saved.audit.rate) == ("SN#{4}", 0.025)
    assert (saved.array.channels, saved.array.positions_m) == ((3, 4, 5, 6), (0, 0.04, 0.08, 0.12))


def test_idle_engineer_is_signed_out_despite_line_activity(operator):
    window, timer = operator.window, operator.window.idle.timer
    sign_in(operator, "Op")
    assert not timer.isActive()
    sign_in(operator, "Eng")
    assert timer.interval() == 3_600_000
    timer.stop()
    operator.type_text("A")
    assert not timer.isActive()
    window.open_workspace("Recipe")
    operator.press_key(Qt.Key.Key_Shift)
    assert timer.isActive()
    timer.start(1)
    operator.wait_until(lambda: window.user_button.text() == "Op")
    assert not operator.context.request_permission()


def test_first_engineer_adds_users_and_cannot_remove_own_account(qtbot, open_window):
    page = open_window().open_setup_page("users")

    def click_and_get_status(button):
        page.status.show_message(None)
        button.click()
        qtbot.waitUntil(page.status.isVisible, timeout=30_000)
        return page.status.label.text()

    for name, confirmation_pin, message in (("Eng", "2469", "differ"), ("Eng", PIN, "added"), ("张伟", PIN, "added")):
        page.name_field.edit.setText(name)
        page.pin_field.setText(PIN)
        page.confirmation_field.setText(confirmation_pin)
        assert message in click_and_get_status(page.save_button)
    assert [(row.title, row.detail) for row in page.user_list.rows] == [("Eng", "Engineer"), ("张伟", "Operator")]
    page.user_list.row_selected.emit(0)
    page.confirmation_field.returnPressed.emit()
    qtbot.waitUntil(lambda: page.status.label.text() == "Saved.", timeout=30_000)
    assert "last engineer" in click_and_get_status(page.remove_button)
    page.user_list.row_selected.emit(1)
    page.role_selector.select_index(1)
    assert (click_and_get_status(page.save_button), page.user_list.rows[1].detail) == ("Saved.", "QA")
