import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from station.domain.recipe import Recipe
from station.domain.verdict import Verdict
from station.integrations.result_format import serialize_stored_take
from station.judge.core.model import Method
from station.sequencer.controller_state import StartRequest
from station.store.take_file import read_header, read_recording
from tests.ui.judges import train_small_judge
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.components.listen_bar import ListenBar
from ui.components.unit_view import UnitView
from ui.widgets.status_icons import Status
from ui.widgets.step_strip import StepCell, StepStrip

CHECKS_ONLY = {"judge": {"enabled": False}}
LOUD_SWEEP = {"start_hz": 200, "stop_hz": 4000, "duration_s": 0.15, "level_vrms": 2}


def make_thd_step(name, limit_percent, **sweep):
    mask = {"upper": [[300, limit_percent], [3000, limit_percent]], "percent": True}
    return {"name": name, "sweep": LOUD_SWEEP | sweep, "checks": {"thd": mask}} | CHECKS_ONLY


@pytest.fixture
def create_operator(qtbot, open_window, window_store, quick_recipe):
    def create_driver(*steps, **sections):
        values = {"name": "quick", "channels": quick_recipe.channels, "steps": steps}
        window_store.register_recipe(Recipe.model_validate(values | sections))
        return OperatorDriver(qtbot, open_window())

    return create_driver


def test_failed_step_is_shown_first_and_others_are_a_key_away(create_operator, quick_recipe, monkeypatch):
    steps = {"name": "quiet", "sweep": quick_recipe.sweep}, make_thd_step("loud", 0.001), make_thd_step("last", 90)
    operator = create_operator(*steps, cycle={"stop_on_failure": True})
    page, playing_names = operator.page, []
    operator.context.controller_adapter.step_started.connect(
        lambda *_: playing_names.extend(cell.name for cell in page.step_strip.cells if cell.sign is Status.TESTING)
    )
    assert operator.run_test("GOOD-1").sign is Verdict.FAIL
    assert list(dict.fromkeys(playing_names)) == ["quiet", "loud"]
    assert [cell.state_text for cell in page.step_strip.cells] == ["PASS", "FAIL", "SKIPPED"]
    plot, (check,) = page.plots.plots["response"], page.plots.checks.results
    assert (page.step_strip.selected_index, plot.legend.title) == (1, "THD")
    assert plot.limits[0].yData == pytest.approx(0.001)
    assert plot.lines[0].yData.max() >= check.value > 0  # in percent, as it is compared
    assert f" {check.hz:.0f} " in page.plots.checks.accessibleDescription()
    assert page.plots.plots["rub_buzz"].band.path().isEmpty()
    assert page.history.yield_card.counts.text() == "1 failed"

    sounds = []
    monkeypatch.setattr(page.listen_bar, "play_sound", lambda _button, load_sound: sounds.append(load_sound()[0]))
    operator.press_and_wait(Qt.Key.Key_F5)
    operator.press_and_wait(Qt.Key.Key_F10)  # wraps around, because a skipped step has nothing to show
    operator.press_and_wait(Qt.Key.Key_F5)
    assert (page.step_strip.selected_index, plot.legend.title, page.plots.checks.results) == (0, "Response", ())
    assert not page.plots.plots["rub_buzz"].band.path().isEmpty()
    for sound, step_index in zip(sounds, (1, 0), strict=True):
        np.testing.assert_array_equal(sound, read_recording(page.displayed_record.path, step_index).take.microphone)


def test_unjudged_names_only_the_steps_that_expect_a_judge(create_operator, quick_recipe):
    judged_step = {"name": "quiet", "sweep": quick_recipe.sweep}
    operator = create_operator(judged_step, make_thd_step("limits", 90), {"name": "rattle", "sweep": LOUD_SWEEP})
    assert "no judge yet: rattle. " in operator.run_test("GOOD-1").message


def test_unit_view_shows_the_recorded_steps_after_the_recipe_has_changed(qtbot, create_operator, quick_recipe):
    operator = create_operator(make_thd_step("first", 90, stop_hz=6000), make_thd_step("loud", 0.001))
    operator.run_test("GOOD-1")
    context, take = operator.context, operator.page.displayed_record
    context.store.register_recipe(quick_recipe)
    for blind, step_index, stop_hz, limit_count in ((False, 1, 4000, 1), (True, 0, 6000, 0)):
        qtbot.addWidget(view := UnitView(context, ListenBar(context), blind=blind))
        view.load_steps(take)
        operator.wait_until(view.export_button.isEnabled)
        assert view.step_strip.selected_index == step_index
        assert 10 ** view.plots["response"].lines[0].xData[-1] == pytest.approx(stop_hz, rel=0.05)
        assert sum(len(plot.limits) for plot in view.plots.values()) == limit_count
        assert ("FAIL" in view.step_strip.accessibleDescription()) is not blind


def test_every_one_of_32_steps_can_be_clicked_and_the_failed_one_is_widest(qtbot):
    qtbot.addWidget(strip := StepStrip())
    strip.resize(1000, strip.height())
    cells = [StepCell(f"Long name of step {number}", Verdict.PASS, "PASS", is_selectable=True) for number in range(32)]
    cells[20] = replace(cells[20], sign=Verdict.FAIL)
    strip.show_cells(cells, 20)
    rects = strip.compute_cell_rects()
    assert (rects[-1].right() <= strip.width(), rects[20].width() > 4 * rects[0].width()) == (True, True)
    for index in range(32):
        qtbot.mouseClick(strip, Qt.MouseButton.LeftButton, pos=strip.compute_cell_rects()[index].center().toPoint())
        assert strip.selected_index == index


def test_lot_applies_only_to_its_recipe(qtbot, open_window, quick_recipe):
    operator, other_recipe = OperatorDriver(qtbot, open_window()), quick_recipe.model_copy(update={"name": "other"})
    operator.context.store.register_recipe(other_recipe)
    operator.page.serial_bar.lot.accept_scan("L7")
    for serial, recipe, selects_recipe, expected_lot in (
        ("GOOD-1", other_recipe, False, None),
        ("GOOD-2", None, False, "L7"),
        ("GOOD-3", other_recipe, True, None),
    ):
        request = StartRequest(serial, recipe, selects_recipe=selects_recipe)
        future = operator.context.controller_adapter.controller.request_test(request)
        operator.wait_until(future.done)
        assert future.result().record.lot == expected_lot
    assert operator.page.serial_bar.lot.edit.text() == ""
    operator.window.close()
    assert (open_window(None).context.lot, open_window("quick").context.lot) == ("", "L7")


def test_notice_does_not_overlap_the_workspace(qtbot, open_window):
    operator = OperatorDriver(qtbot, window := open_window())
    operator.context.notice_posted.emit("A long notice. " * 30)
    operator.wait_for_worker()
    assert window.toast.isVisible()
    assert operator.page.mapTo(window, operator.page.rect().bottomLeft()).y() < window.toast.y()
    assert window.rect().contains(window.toast.geometry())


def test_limit_judge_draws_the_line_that_a_failed_unit_crosses(qtbot, open_window, window_store, quick_recipe):
    judge = train_small_judge(quick_recipe, units=40, method=Method.LIMITS)
    window_store.judges.activate_judge(
        quick_recipe, window_store.judges.add_judge("quick", judge, simulated=False).version
    )
    operator = OperatorDriver(qtbot, open_window())
    plot = operator.page.plots.plots["rub_buzz"]
    for serial, verdict in (("GOOD-1", Verdict.PASS), ("RUB-1", Verdict.FAIL)):
        assert operator.run_test(serial).sign is verdict
        assert (plot.lines[0].yData > plot.limits[0].yData).any() == (verdict is Verdict.FAIL)


def test_repeated_step_is_marked_and_the_unit_is_counted_once(create_operator, quick_recipe):
    repeated_step = make_thd_step("loud", 90) | {"sweep": quick_recipe.sweep}
    operator, repeats = create_operator(make_thd_step("quiet", 90, level_vrms=1), repeated_step), []
    page = operator.page
    operator.context.controller_adapter.step_started.connect(
        lambda *_: repeats.extend(
            (cell.name, operator.banner.message) for cell in page.step_strip.cells if cell.state_text == "REPEATING"
        )
    )
    assert (operator.run_test("DROPOUT-STEP2-1").message, operator.banner.sign) == ("All checks passed.", Verdict.PASS)
    assert repeats == [("loud", "Repeating measurement: 2 of 3.")]
    assert page.history.yield_card.counts.text() == "1 passed"


def test_steps_show_their_grades_until_a_bad_label_overrides_the_pass(create_operator):
    graded_step = make_thd_step("loud", 90)
    graded_step["checks"]["grades"] = {"A": make_thd_step("loud", 0.001)["checks"]}
    operator = create_operator(make_thd_step("quiet", 90, level_vrms=1), graded_step, grades=["A", "B"])
    page = operator.page
    assert operator.run_test("GOOD-1").grade == "B"
    assert [cell.state_text for cell in page.step_strip.cells] == ["Grade A", "Grade B"]
    operator.press_and_wait(Qt.Key.Key_F2)
    operator.wait_for_sign(Verdict.FAIL)
    assert [cell.state_text for cell in page.step_strip.cells] == ["PASS", "PASS"]
    assert serialize_stored_take(page.displayed_record)["grade"] is None
    assert operator.run_test("GOOD-1").sign is Verdict.FAIL
    header = read_header(page.displayed_record.path)
    assert [header["grade"], *(step["grade"] for step in json.loads(header["steps"]))] == [None] * 3


def test_verdict_keeps_its_height_beside_a_hint_and_the_sign_in_card_covers_no_plot(create_operator):
    operator = create_operator(make_thd_step("quiet", 90, level_vrms=1), make_thd_step("loud", 90))
    page, window = operator.page, operator.window
    operator.run_test("GOOD-1")
    expected_height = page.verdict.height()
    page.plots.plots["rub_buzz"].show_hint("No curve was measured.")
    window.sign_in.prompt_sign_in()
    operator.wait_for_worker()
    assert page.verdict.height() == expected_height
    assert page.plots.mapTo(window, page.plots.rect().topRight()).x() < window.sign_in.x()
