import math

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest

from station.sequencer.sequencer import TestSequencer
from station.simulator.line import SimulatedLine
from ui.workspaces.recipes.stimulus_form import ClipLimitsButton

LEFT, RIGHT, NO_MODIFIER = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier


def test_mask_is_pasted_typed_dragged_and_converted_to_floating(editor):
    form = editor.open_page("response")
    editor.toggle_switch("checks.response")
    table = next(field.table for field in form.fields if hasattr(field, "table"))
    QGuiApplication.clipboard().setText("Hz\tLower\tUpper\r\n4000\t90\t110\r\n1000\t90,5\t110\r\n\r\n2000\t\tx\r\n")
    QTest.keyClick(table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert list(form.get_field_errors().values()) == ["Enter a number, such as 1500 or 0.5."]
    table.item(2, 2).setText("112")
    mask = editor.draft.recipe.checks.response
    assert (mask.upper, mask.lower) == (((1000, 110), (2000, 112), (4000, 110)), ((1000, 90.5), (4000, 90)))

    editor.measure_trial()
    assert "inside" in form.get_field("checks.response").result_label.text()
    plot = editor.trial_view.plots[0]
    canvas = plot.plot_widget.viewport()

    def get_plot_position(hz, db):
        return plot.plot_widget.mapFromScene(plot.view.mapViewToScene(QPointF(math.log10(hz), db)))

    def drag_mouse(start, end):
        QTest.mousePress(canvas, LEFT, NO_MODIFIER, start)
        QTest.mouseMove(canvas, end)
        QTest.mouseRelease(canvas, LEFT, NO_MODIFIER, end)
        return editor.draft.recipe.checks.response

    hz, db = drag_mouse(get_plot_position(2000, 112), get_plot_position(2500, 92)).upper[1]
    assert (hz, db) == (pytest.approx(2500, rel=0.01), pytest.approx(92, abs=0.3))
    assert "outside" in form.get_field("checks.response").result_label.text()
    QTest.mouseClick(canvas, RIGHT, NO_MODIFIER, get_plot_position(hz, db))
    assert editor.draft.recipe.checks.response.upper == ((1000, 110), (4000, 110))
    assert [
        db for _, db in drag_mouse(get_plot_position(2000, 110), get_plot_position(2000, 107)).upper
    ] == pytest.approx([107, 107], abs=0.3)
    QTest.mouseDClick(canvas, LEFT, NO_MODIFIER, get_plot_position(300, 70))
    assert editor.draft.recipe.checks.response.lower[0] == pytest.approx((300, 70), rel=0.01)
    assert table.rowCount() == 4

    levels_before = plot.mask_lines.levels
    editor.toggle_switch("checks.response.floating")
    assert plot.mask_lines.levels == pytest.approx(levels_before, abs=0.01)
    assert abs(editor.save_recipe().checks.response.upper[0][1]) < 20


def test_pasted_mask_replaces_all_points_and_two_columns_are_an_upper_distortion_limit(editor):
    editor.draft.set_values({("checks", "thd"): {"upper": [[hz, -30] for hz in (200, 400, 800, 1600)]}})
    fields = editor.open_page("distortion").fields
    table = next(field.table for field in fields if hasattr(field, "table") and field.isVisible())
    QGuiApplication.clipboard().setText("300\t-20\n3000\t-40\n")
    QTest.keyClick(table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    mask = editor.draft.recipe.checks.thd
    assert (mask.upper, mask.lower) == (((300, -20), (3000, -40)), ())


def test_plot_is_zoomed_and_panned_while_a_distant_limit_is_dragged(editor):
    editor.draft.set_values({("checks", "response"): {"upper": [[500, 150], [2000, 150], [4000, 150]]}})
    editor.open_page("response")
    editor.measure_trial()
    plot = editor.trial_view.plots[0]
    canvas, navigator = plot.plot_widget.viewport(), plot.navigator
    point = plot.plot_widget.mapFromScene(plot.view.mapViewToScene(QPointF(math.log10(2000), 150)))
    wheel_arguments = QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, NO_MODIFIER, Qt.ScrollPhase.NoScrollPhase
    QGuiApplication.sendEvent(canvas, QWheelEvent(point, point, *wheel_arguments, False))
    zoomed_range = navigator.zoomed_range
    assert zoomed_range.y.minimum > 130

    def drag_mouse(start, end):
        QTest.mousePress(canvas, LEFT, NO_MODIFIER, start)
        QTest.mouseMove(canvas, end)
        QTest.mouseRelease(canvas, LEFT, NO_MODIFIER, end)

    drag_mouse(point, point + QPoint(0, 60))
    mask = editor.draft.recipe.checks.response
    assert 145 < mask.upper[1][1] < 150
    assert navigator.zoomed_range == zoomed_range
    assert plot.view.viewRange()[1] == pytest.approx(list(zoomed_range.y))
    assert navigator.readout[-1] == f"Limit: {mask.upper[1][1]:.1f} dB"
    drag_mouse(point + QPoint(0, 200), point + QPoint(-50, 200))
    assert navigator.zoomed_range.x.minimum > zoomed_range.x.minimum
    assert editor.draft.recipe.checks.response == mask


def test_reference_limits_exclude_outlier_and_fail_similar_units(editor, quick_recipe):
    store = editor.context.store
    store.judges.retire_judge("quick", simulated=False)
    with TestSequencer.open(store, quick_recipe, "simulated") as sequencer:
        for serial in ["WEAK-0", *(f"GOOD-{number}" for number in range(1, 7))]:
            sequencer.run(serial)
    page = editor.open_page("references")
    editor.wait_until(lambda: page.proposal)
    assert (list(page.proposal.outliers), "from the others" in page.unit_list.item(6).text()) == (["WEAK-0"], True)
    for index in range(3):
        page.unit_list.item(index).setCheckState(Qt.CheckState.Unchecked)
    editor.wait_until(lambda: "need 5 or more" in page.status.text())
    page.rule_form.margin_unit.select_value("db")
    page.rule_form.margin_unit.selected.emit("db")
    editor.click_button(page.apply_button)
    recipe = editor.save_recipe()
    assert recipe.checks.sensitivity.max - recipe.checks.sensitivity.min == pytest.approx(6, abs=0.1)
    with TestSequencer.open(store, recipe, "simulated") as sequencer:
        good, weak = (
            {check.name for check in sequencer.run(serial).decision.checks if not check.passed}
            for serial in ("GOOD-9", "WEAK-9")
        )
    assert (good, "sensitivity" in weak) == (set(), True)


def test_added_mass_recovers_simulated_moving_mass_and_force_factor(editor):
    editor.header.create_from_template("woofer")
    editor.type_text("sweep.level_vrms", "0.5")
    editor.type_text("sweep.start_hz", "10")
    editor.open_page("channels")
    editor.type_text("channels.loopback", "3")
    editor.type_text("channels.current", "4")
    form = editor.open_page("added_mass")
    driver = SimulatedLine(editor.measure_trial().stimulus).make_unit("GOOD-1").driver
    editor.qtbot.keyClicks(form.mass_edit, f"{1000 * driver.mms_kg:.2f}")
    editor.click_button(form.measure_button)
    editor.wait_until(lambda: not editor.page.trials.is_running)
    mms_g, bl_tm = (float(form.value_labels[key].text().split()[0]) for key in ("mms_g", "bl_tm"))
    assert (mms_g, bl_tm) == pytest.approx((1000 * driver.mms_kg, driver.bl_tm), rel=0.05)


def test_limits_are_clipped_to_a_narrower_sweep(editor):
    checks = {
        "thd": {"upper": [[100, -10], [400, -30], [8000, -30]]},
        "h2": {"upper": [[100, -10], [150, -10]]},
        "sensitivity": {"start_hz": 150, "stop_hz": 900, "min": 80},
    }
    editor.draft.set_values({("checks",): checks})
    editor.type_text("sweep.start_hz", "200")
    assert editor.draft.recipe is None
    editor.click_button(editor.form.findChild(ClipLimitsButton))
    clipped_checks = editor.draft.recipe.checks
    assert (clipped_checks.thd.upper, clipped_checks.h2, clipped_checks.sensitivity.span_hz) == (
        ((200, -20), (400, -30), (8000, -30)),
        None,
        (200, 900),
    )
