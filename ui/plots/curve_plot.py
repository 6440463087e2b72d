"""A plot of curves over frequency, with the band of good units and the frequency range of each failure reason."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from station.analysis.result import Curve, Floats
from station.domain.verdict import Reason
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.axes import FrequencyAxis, LinearAxis
from ui.plots.drawn.scales import format_compact_number, format_exact_frequency
from ui.plots.frame import PlotFrame

if TYPE_CHECKING:
    from station.judge.quantile_bands import QuantileBand

RANGE_STEP_DB = 10  # the y range is quantised, so that it is stable from one good unit to the next
MIN_LINEAR_RANGE = 0.02  # in ohms or percent
FREQUENCY_MARGIN_RATIO = 1.03  # a curve ends just inside its sweep, so the range is widened to show the end ticks
CURVE_WIDTH, LIMIT_WIDTH = 1.6, 1
MIN_REGION_WIDTH_DECADES = 0.04


def get_curve_title(name: str) -> str:
    titles = {
        "response": translate("Response"),
        "thd": translate("THD"),
        "impedance": translate("Impedance"),
        "rub_buzz": translate("Rub and buzz"),
        "residual_peak": translate("Residual peak"),
        "residual_rms": translate("Residual RMS"),
        "crest": translate("Crest factor"),
    }
    return titles.get(name, name.capitalize())


class CurvePlot(PlotFrame):
    def __init__(self, title: str) -> None:
        super().__init__(title, FrequencyAxis(), LinearAxis("left"))
        self.lines: list[pg.PlotCurveItem] = []
        self.limits: list[pg.PlotCurveItem] = []
        self.regions: list[pg.LinearRegionItem] = []
        self._readout_curves: list[tuple[str, Curve]] = []
        self._unit = ""
        self._band_centres_hz: Floats | None = None
        self.band = QGraphicsPathItem()
        self.band.setPen(Qt.PenStyle.NoPen)
        self.band.setBrush(theme.apply_opacity(theme.GOOD, 0.36))
        self.view.addItem(self.band)

    def show_hint(self, text: str) -> None:
        self.clear_curves()
        super().show_hint(text)

    def clear_curves(self) -> None:
        """Remove the curves, limits and regions. The axes and the band remain."""
        for item in (*self.lines, *self.limits, *self.regions):
            self.view.removeItem(item)
        self.lines, self.limits, self.regions = [], [], []
        self._readout_curves, self._unit, self._band_centres_hz = [], "", None

    def show_curves(
        self,
        curves: Mapping[str, Curve],
        band: QuantileBand | None = None,
        reasons: Sequence[Reason] = (),
        limits: Sequence[Curve] = (),
    ) -> None:
        """Draw `curves`, which have the same unit. The keys are legend names; "" is omitted from the legend."""
        curves = {name: curve for name, curve in curves.items() if curve.hz.size > 1}
        if not curves:
            self.show_hint(translate("No curve was measured."))
            return
        self.clear_curves()
        entries = []
        for index, (name, curve) in enumerate(curves.items()):
            colour = QColor(theme.SERIES[index % len(theme.SERIES)])
            self.lines.append(self.add_line(np.log10(curve.hz), curve.db, colour, CURVE_WIDTH))
            if name:
                entries.append((name, colour))
        self.band.setPath(QPainterPath() if band is None else _build_band_path(band))
        if band is not None:
            entries.append((translate("Good units"), theme.apply_opacity(theme.GOOD, 0.5)))
        self.limits = [
            self.add_line(np.log10(limit.hz), limit.db, QColor(theme.WARNING), LIMIT_WIDTH) for limit in limits
        ]
        if limits:
            entries.append((translate("Limits"), QColor(theme.WARNING)))
        for reason in reasons:
            self._add_reason_region(reason)
        first_curve = next(iter(curves.values()))
        self._unit, self._band_centres_hz = first_curve.unit, _find_band_centres(first_curve)
        self.navigator.set_content_key((self.legend.title, self._unit, first_curve.hz[0], first_curve.hz[-1]))
        self._fit_view_range([*curves.values(), *limits], band, reasons)
        self._readout_curves = [(name or self.legend.title, curve) for name, curve in curves.items()]
        self._readout_curves += [(translate("Limit"), limit) for limit in limits]
        self.show_plot(self._unit, entries)

    def set_frequency_range(self, span_hz: tuple[float, float], y: tuple[float, float]) -> None:
        min_hz, max_hz = span_hz[0] / FREQUENCY_MARGIN_RATIO, span_hz[1] * FREQUENCY_MARGIN_RATIO
        self.set_full_range((math.log10(min_hz), math.log10(max_hz)), y)

    def describe_point(self, x: float, y: float) -> list[str]:
        """Return the cursor's position, and the value of each curve and limit at its frequency or nearest band."""
        hz, centres_hz = 10**x, self._band_centres_hz
        if centres_hz is not None:
            hz = centres_hz[np.abs(np.log10(centres_hz) - x).argmin()]
        lines = [f"{format_exact_frequency(hz)}, {_format_level(y, self._unit)}"]
        for name, curve in self._readout_curves:
            if curve.hz[0] <= hz <= curve.hz[-1]:
                level = np.interp(np.log10(hz), np.log10(curve.hz), curve.db)
                lines.append(f"{name}: {_format_level(level, self._unit)}")
        return lines

    def _add_reason_region(self, reason: Reason) -> None:
        if not reason.start_hz:
            return
        lower, upper = math.log10(reason.start_hz), math.log10(reason.stop_hz or reason.start_hz)
        padding = max(0.0, MIN_REGION_WIDTH_DECADES - (upper - lower)) / 2
        brush, pen = theme.apply_opacity(theme.BAD, 0.18), pg.mkPen(theme.apply_opacity(theme.BAD, 0.7))
        region = pg.LinearRegionItem((lower - padding, upper + padding), brush=brush, pen=pen, movable=False)
        region.setZValue(-10)
        self.view.addItem(region)
        self.regions.append(region)

    def _fit_view_range(self, curves: Sequence[Curve], band: QuantileBand | None, reasons: Sequence[Reason]) -> None:
        # A judge can find a defect beyond the end of the residual curves.
        reason_hz = [hz for reason in reasons for hz in (reason.start_hz, reason.stop_hz) if hz]
        hz = np.concatenate([reason_hz, *(curve.hz for curve in curves)])
        db = np.concatenate([curve.db for curve in curves] + ([] if band is None else [band.lower_db, band.upper_db]))
        is_linear = curves[0].unit in ("ohm", "%")
        step = 10 ** math.floor(math.log10(max(db.max(), MIN_LINEAR_RANGE) / 2)) if is_linear else RANGE_STEP_DB
        lower = max(math.floor(db.min() / step - 0.1) * step, 0 if is_linear else -math.inf)
        upper = math.ceil(db.max() / step + 0.1) * step
        self.set_frequency_range((hz.min(), hz.max()), (lower, upper))


def _find_band_centres(curve: Curve) -> Floats | None:
    """Return the frequencies of a curve of third-octave bands, which has no values between them; otherwise None."""
    return curve.hz if np.allclose(np.diff(np.log2(curve.hz)), 1 / 3, atol=0.05) else None


def _format_level(value: float, unit: str) -> str:
    if unit.startswith("dB"):
        return f"{value:z.1f} dB"  # the legend has the reference
    return f"{format_compact_number(value, 3)} {translate(unit)}".rstrip()


def _build_band_path(band: QuantileBand) -> QPainterPath:
    x = np.log10(band.hz)
    path: QPainterPath = pg.arrayToQPath(np.r_[x, x[::-1]], np.r_[band.upper_db, band.lower_db[::-1]])
    return path
