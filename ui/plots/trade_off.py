"""Miss rate against false alarm rate, over all thresholds of each judge."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from station.analysis.result import Floats
from station.training.comparison import CandidateJudge, JudgeComparison
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.axes import FixedTickAxis
from ui.plots.frame import PlotFrame
from ui.widgets.page_components import format_percent

LINEAR_RANGE = 0.002  # the asinh axes are linear below this rate, to include 0, and logarithmic above
TICK_RATES = np.array([0, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1])


def _to_axis_position(rates: Floats) -> Floats:
    return np.arcsinh(rates / LINEAR_RANGE)


def _remove_collinear_points(points: Floats) -> Floats:
    """Return `points`, as (axis, point), without the interior points of horizontal and vertical segments."""
    is_constant = np.diff(points) == 0
    is_collinear = (is_constant[:, 1:] & is_constant[:, :-1]).any(axis=0)
    return np.asarray(points[:, np.r_[True, ~is_collinear, True]])


class TradeOffPlot(PlotFrame):
    def __init__(self) -> None:
        axes = [
            FixedTickAxis(
                side,
                _to_axis_position(TICK_RATES).tolist(),
                lambda position: format_percent(max(0.0, LINEAR_RANGE * np.sinh(position))),
            )
            for side in ("bottom", "left")
        ]
        super().__init__(translate("Error trade-off"), *axes)
        self.operating_points = pg.ScatterPlotItem()
        self.operating_points.setZValue(10)
        axis_max = float(_to_axis_position(TICK_RATES)[-1])
        self.set_full_range((-0.12, axis_max + 0.05), (-0.3, axis_max + 0.05))

    def show_curves(self, comparison: JudgeComparison, judges: Sequence[tuple[str, CandidateJudge, str]]) -> None:
        """Plot each (name, judge, colour).

        The first is on top and the second is wider, so equal curves stay visible.
        """
        self.view.clear()
        self.view.addItem(self.operating_points)
        if not comparison.bad_mask.any() or not (comparison.labelled_mask & ~comparison.bad_mask).any():
            self.show_hint(translate("This plot needs both good and bad units. Label them on the Listen page."))
            return
        for index, (_, judge, colour) in reversed(list(enumerate(judges))):
            points = _to_axis_position(np.array(comparison.compute_trade_off_curve(judge)[1:]))
            false_alarms, misses = _remove_collinear_points(points)
            self.add_line(false_alarms, misses, QColor(colour), 4 if index == 1 else 2)
        legend_entries = [(name, QColor(colour)) for name, _, colour in judges]
        self.show_plot(translate("miss rate against false alarm rate; lower left is best"), legend_entries)

    def show_thresholds(self, points: Sequence[tuple[float, float, str]]) -> None:
        """Mark each judge's operating point: (false alarm rate, miss rate, colour)."""
        spots = [
            {"pos": _to_axis_position(np.array(rates)), "brush": colour, "size": theme.px(18 if index == 1 else 12)}
            for index, (*rates, colour) in enumerate(points)
        ]
        self.operating_points.setData(spots[::-1], pen=pg.mkPen(theme.PANEL, width=2))
