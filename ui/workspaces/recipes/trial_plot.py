"""A plot of one curve, its noise floor and the draft's limits."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from station.analysis.measurement import Measurement
from station.analysis.result import Curve, Floats
from station.checks.compared_curves import PERCENT_UNIT, get_compared_curves
from station.common.errors import StationError
from station.domain.check_limits import TITLES, TONE_MASKS, Limit, LimitSet, Mask, Sensitivity, is_floating, is_percent
from station.domain.step import get_measured_range_hz
from station.domain.stimuli import StimulusSettings
from station.recipe_editing.limit_values import ORDINARY_LIMITS, list_check_keys, parse_limits
from station.recipe_editing.recipe_values import Key, Values, get_value
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.curve_plot import CurvePlot, get_curve_title
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.grade_selection import get_grade_selection
from ui.workspaces.recipes.limit_lines import SIDES, LimitLines

FILL_DEPTH_DB = 1000  # the noise floor is filled down to minus this level, below any visible range
MIN_Y_SPAN = 24  # in the curve's unit
TYPICAL_LEVELS = {"response": (40, 120), "impedance": (0, 50), "residual_peak": (20, 100), "crest": (0, 25)}
TYPICAL_MAX_PERCENT = 10


class TrialPlot(CurvePlot):
    def __init__(self, draft: RecipeEditModel) -> None:
        super().__init__("")
        self.name = ""
        self._drawn_inputs: object = None
        self._draft, self._grade_selection = draft, get_grade_selection(draft)
        self._mask_key: Key = ()
        self._redraw: Callable[[], object] = lambda: None
        self._grade_selection.changed.connect(self._on_grade_selected)
        self.noise_floor = pg.PlotCurveItem(pen=pg.mkPen(theme.FAINT), brush=theme.apply_opacity(theme.FAINT, 0.3))
        self.noise_floor.setZValue(-5)
        self.unit_curves = {
            colour: pg.PlotCurveItem(pen=theme.apply_opacity(colour, 0.6)) for colour in (theme.GOOD, theme.BAD)
        }
        self.band_limits = pg.PlotCurveItem(
            pen=pg.mkPen(theme.apply_opacity(theme.WARNING, 0.7), style=Qt.PenStyle.DashLine)
        )
        self.other_grade_limits = pg.PlotCurveItem(pen=pg.mkPen(theme.FAULT))
        for item in (self.noise_floor, self.band_limits, self.other_grade_limits, *self.unit_curves.values()):
            self.view.addItem(item)
        self.mask_lines = LimitLines(self.plot_widget)
        self.mask_lines.edited.connect(lambda side, points: draft.set_values({(*self._mask_key, side): points}))

    def set_curve_name(self, name: str) -> None:
        self._drawn_inputs = None
        if name != self.name:
            self.navigator.reset_zoom()
        self.name, self.legend.title = name, translate(TITLES[name]) if name in TITLES else get_curve_title(name)

    def show_measurement(
        self,
        name: str,
        stimulus: StimulusSettings | None,
        measurement: Measurement | None,
        noise_floor: Curve | None = None,
        *,
        editing: bool = False,
        values: Values | None = None,
        references: Sequence[Curve] = (),
        outliers: Sequence[Curve] = (),
    ) -> bool:
        """Draw the curve with the limits of `values` (default: the draft's).

        Return False if there is nothing to draw.
        """
        if self.mask_lines.is_dragging:
            return True
        self._redraw = partial(
            self.show_measurement,
            name,
            stimulus,
            measurement,
            noise_floor,
            editing=editing,
            values=values,
            references=references,
            outliers=outliers,
        )
        values = values or self._draft.values
        self._mask_key = (*(self._grade_selection.table_key if editing else ORDINARY_LIMITS), name)
        limits = [
            (key, get_value(values, key)) for entry in (name, "sensitivity") for key in list_check_keys(values, entry)
        ]
        inputs = (self._mask_key, stimulus, measurement, noise_floor, editing, limits, [*references], [*outliers])
        if inputs == self._drawn_inputs:  # a redraw would cause noticeable typing latency
            return True
        self.set_curve_name(name)
        limit_sets = {key: parse_limits(values, key) for key in list_check_keys(values, name)}
        options = next((limits for limits in limit_sets.values() if limits.enabled), LimitSet())

        def convert_curve(curve: Curve) -> Curve:
            return get_compared_curves(options, {name: curve})[name]

        curve = measurement.curves.get(name) if measurement else None
        curve, noise_floor = (convert_curve(entry) if entry else None for entry in (curve, noise_floor))
        references, outliers = ([convert_curve(entry) for entry in group] for group in (references, outliers))
        self.mask_lines.editable = editing and self._mask_key in limit_sets and stimulus is not None
        self.mask_lines.curve, self.mask_lines.is_percent = curve, is_percent(options.enabled.get(name))
        masks = {key: limits.enabled.get(name) for key, limits in limit_sets.items()}
        other_levels = self._show_masks(masks, measurement if curve else None)
        band_levels = self._show_bands(values if name == "response" and editing else {})
        if stimulus is None or not (curve or self.mask_lines.editable):
            return False
        self.mask_lines.span_hz = get_measured_range_hz(stimulus, name)
        self.noise_floor.setVisible(noise_floor is not None)
        if noise_floor:
            self.noise_floor.setData(np.log10(noise_floor.hz), noise_floor.db, fillLevel=-FILL_DEPTH_DB)
        for item, group in zip(self.unit_curves.values(), (references, outliers), strict=True):
            x = np.concatenate([[], *(np.append(np.log10(entry.hz), np.nan) for entry in group)])
            item.setData(x, np.concatenate([[], *(np.append(entry.db, np.nan) for entry in group)]), connect="finite")
        if curve:
            self.show_curves({"": curve})
        else:
            self.clear_curves()
        visible_curves = [
            *([curve] if curve else []),
            *references,
            *([noise_floor] if noise_floor and not editing else []),
        ]
        min_visible_level = self._fit_to_levels(
            stimulus,
            np.concatenate(
                [self.mask_lines.levels, other_levels, band_levels, *(entry.db for entry in visible_curves)]
            ),
        )
        legend_entries = (
            (references, translate("Units", "reference units"), theme.GOOD),
            (outliers, translate("Outliers"), theme.BAD),
            (self.mask_lines.levels, translate("Limits"), theme.WARNING),
            (other_levels, translate("Other grades"), theme.FAULT),
            (noise_floor and noise_floor.db.max() > min_visible_level, translate("Noise floor"), theme.FAINT),
        )
        self.show_plot(
            curve.unit if curve else PERCENT_UNIT if self.mask_lines.is_percent else "",
            [(text, QColor(colour)) for is_shown, text, colour in legend_entries if is_shown],
        )
        self._drawn_inputs = inputs
        return True

    def describe_point(self, x: float, y: float) -> list[str]:
        """Include the limits, which change during a drag."""
        curves = [entry for entry in self._readout_curves if entry[0] == self.legend.title]
        self._readout_curves = curves + [(translate("Limit"), limit) for limit in self.mask_lines.curves]
        return super().describe_point(x, y)

    def _fit_view_range(self, *_: object) -> None:
        """Leave the range to `_fit_to_levels`: that of the curve alone would end a zoom on a distant limit."""

    def _on_grade_selected(self) -> None:
        if self.isVisible():
            self._redraw()

    def _show_masks(self, masks: dict[Key, Limit | None], measurement: Measurement | None) -> list[float]:
        """Draw the edited grade's mask and those of the other grades, and return the levels of the latter."""
        mask = masks.pop(self._mask_key, None)
        if isinstance(mask, Mask):
            self.mask_lines.show_lines(mask.model_dump(), _get_offset_db(mask, measurement))
        else:
            # A line that is being typed must not be overwritten by a click.
            self.mask_lines.editable &= not any(self._draft.get_value(*self._mask_key, side) for side in SIDES)
            self.mask_lines.show_lines({})
        points: list[tuple[float, float]] = []
        for other in masks.values():
            if isinstance(other, Mask):
                offset_db = _get_offset_db(other, measurement)
                for line in (other.upper, other.lower):
                    points += [*((math.log10(hz), level + offset_db) for hz, level in line), (math.nan, math.nan)]
        self.other_grade_limits.setData(*np.reshape(points, (-1, 2)).T, connect="finite")
        return [level for _, level in points if math.isfinite(level)]

    def _show_bands(self, values: Values) -> list[float]:
        """Draw the limits of the sensitivity bands, and return their levels."""
        points = [
            (math.log10(hz), db)
            for key in list_check_keys(values, "sensitivity")
            for band in parse_limits(values, key).enabled.values()
            if isinstance(band, Sensitivity)
            for db in (band.min, band.max)
            if db is not None
            for hz in band.span_hz
        ]
        self.band_limits.setData(*np.reshape(points, (-1, 2)).T, connect="pairs")
        return [level for _, level in points]

    def _fit_to_levels(self, stimulus: StimulusSettings, levels: Floats) -> float:
        """Fit the view range, and return the lowest visible level."""
        lower, upper = (
            (float(levels.min()), float(levels.max())) if levels.size else TYPICAL_LEVELS.get(self.name, (-80, 0))
        )
        if self.mask_lines.is_percent:
            lower, upper = 0, 1.2 * upper if levels.size else TYPICAL_MAX_PERCENT
        else:
            margin = max(0.08 * (upper - lower), (MIN_Y_SPAN - (upper - lower)) / 2)
            lower = 0 if self.name == "impedance" else 5 * math.floor((lower - margin) / 5)
            upper = 5 * math.ceil((upper + margin) / 5)
        span_hz = self.mask_lines.span_hz if self.name in TONE_MASKS else (stimulus.min_hz, stimulus.max_hz)
        self.set_frequency_range(span_hz, (lower, upper))
        return lower


def _get_offset_db(mask: Mask, measurement: Measurement | None) -> float:
    if is_floating(mask) and measurement:
        with suppress(StationError):  # the form reports a mask that extends beyond the sweep
            return measurement.compute_mean_level_db(mask.span_hz)
    return 0
