"""Grades, sensitivity bands, percent and smoothing in the recipe editor."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from station.checks.compared_curves import get_compared_curves
from station.domain.check_limits import TONE_CHECKS
from ui.workspaces.recipes.band_selector import BandSelector


def select_item(combo_box, index):
    combo_box.setCurrentIndex(index)
    combo_box.activated.emit(index)


def type_grades(editor, text):
    editor.type_text("grades", text)
    QTest.keyClick(editor.form.get_field("grades").edit, Qt.Key.Key_Return)


def test_a_grade_is_named_dragged_converted_to_percent_renamed_and_removed(editor):
    editor.draft.set_values({("checks", "thd"): {"upper": [[500, -20], [4000, -20]]}})
    form, plot = editor.open_page("distortion"), editor.trial_view.plots[0]
    trial = editor.measure_trial()
    assert not form.grade_selector.isVisible()
    type_grades(editor, "A, B")
    select_item(form.grade_selector, 0)
    editor.toggle_switch("checks.grades.A.thd")
    editor.toggle_switch("checks.grades.A.thd.percent")
    select_item(form.get_field("checks.grades.A.thd.smoothing").combo_box, 4)
    start, end = (
        plot.plot_widget.mapFromScene(plot.view.mapViewToScene(QPointF(math.log10(1500), y))) for y in (10, 8)
    )
    canvas = plot.plot_widget.viewport()
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(canvas, end)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=end)
    checks = editor.draft.recipe.checks
    assert (checks.thd.upper, checks.thd.smoothing) == (((500, 10), (4000, 10)), "1/3")
    assert [limit for _, limit in checks.grades["A"].thd.upper] == pytest.approx([8, 8], abs=0.2)
    assert np.nanmax(plot.other_grade_limits.yData) == 10
    assert plot.lines[0].yData == pytest.approx(get_compared_curves(checks, trial.measurement.curves)["thd"].db)

    type_grades(editor, "Premium, B")
    assert editor.save_recipe().checks.grades == {"Premium": checks.grades["A"]}
    type_grades(editor, "")
    assert (editor.draft.recipe.grades, editor.draft.recipe.checks.grades) == ((), {})


def test_sensitivity_bands_are_added_and_removed(editor):
    editor.draft.set_values({("checks", "sensitivity"): {"start_hz": 500, "stop_hz": 900, "min": 80}})
    selector = editor.open_page("response").findChild(BandSelector)
    editor.click_button(selector.add_button)
    assert editor.get_field_error("checks.sensitivity.2.start_hz") == "A value is required."
    for key, text in (("start_hz", "1k"), ("stop_hz", "4k"), ("max", "110")):
        editor.type_text(f"checks.sensitivity.2.{key}", text)
    assert list(editor.save_recipe().checks.enabled) == ["sensitivity_500_900", "sensitivity_1000_4000"]
    select_item(selector.band_list, 0)
    editor.click_button(selector.remove_button)
    assert editor.draft.recipe.checks.sensitivity.span_hz == (1000, 4000)


def test_residual_limits_are_set_from_the_trial(editor):
    form = editor.open_page("distortion")
    editor.measure_trial()
    for name in ("rub_buzz", "residual_peak", "crest"):
        editor.click_button(form.tab_buttons[name])
        editor.toggle_switch(f"checks.{name}")
        assert "inside" in form.get_field(f"checks.{name}").result_label.text()
        assert (editor.trial_view.plots[0].name, editor.trial_view.plots[0].mask_lines.editable) == (name, True)
    assert list(editor.save_recipe().checks.enabled) == ["rub_buzz", "residual_peak", "crest"]


def test_tone_limits_are_set_from_the_trial(editor):
    editor.draft.set_values({("sweep",): None, ("tone",): {"frequency_hz": 500, "duration_s": 0.2, "level_vrms": 1}})
    form = editor.open_page("tone")
    editor.measure_trial()
    for name in TONE_CHECKS:
        if name in form.tab_buttons:
            editor.click_button(form.tab_buttons[name])
        editor.toggle_switch(f"checks.{name}")
        assert form.get_field(f"checks.{name}").result_label.text().startswith("✓")
    editor.toggle_switch("checks.tone_thd.percent")
    assert "%" in form.get_field("checks.tone_thd").result_label.text()
    assert (editor.trial_view.plots[0].name, editor.trial_view.plots[0].mask_lines.editable) == ("tone_noise", True)
    assert tuple(editor.draft.recipe.checks.enabled) == TONE_CHECKS
