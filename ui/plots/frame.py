"""A card with a legend above either a plot or a hint."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStackedWidget

from station.analysis.result import Floats
from ui.core import theme
from ui.plots.axes import LinearAxis
from ui.plots.drawn.navigator import Interval, PlotNavigator, ViewRange
from ui.plots.legend import Legend
from ui.widgets.basic import Card, make_column, make_hint


class PlotFrame(Card):
    def __init__(self, title: str, bottom_axis: LinearAxis, left_axis: LinearAxis) -> None:
        super().__init__()
        self.legend, self.hint = Legend(title), make_hint()
        self.plot_widget = pg.PlotWidget(
            background=theme.PANEL, axisItems={"bottom": bottom_axis, "left": left_axis}, enableMenu=False
        )
        for axis in (bottom_axis, left_axis):
            axis.setZValue(-1000)  # the grid lies behind the curves
        self.plot_widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot_widget.setAntialiasing(True)
        self.plot_widget.hideButtons()
        self.plot_widget.getPlotItem().setContentsMargins(0, theme.px(8), theme.px(12), 0)
        self.view = self.plot_widget.getViewBox()
        self.view.setMouseEnabled(x=False, y=False)
        self.view.disableAutoRange()
        self._axes = bottom_axis, left_axis
        self.navigator = PlotNavigator(self.plot_widget.viewport(), self._get_plot_rect, self.describe_point)
        self.navigator.view_changed.connect(self._apply_view_range)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.hint)
        self._pages.addWidget(self.plot_widget)
        self.set_content(make_column(self.legend, self._pages, gap=0, grow=self._pages), margin=10)

    def hasHeightForWidth(self) -> bool:
        """Return False, or a wrapped hint would make the plot's preferred height the layout's minimum."""
        return False

    def show_hint(self, text: str) -> None:
        """Replace the plot with `text`, which explains how to obtain data."""
        self.legend.set_contents("", ())
        self.hint.setText(text)
        self._pages.setCurrentWidget(self.hint)

    def show_plot(self, unit: str, entries: Sequence[tuple[str, QColor]] = ()) -> None:
        self.legend.set_contents(unit, entries)
        self._pages.setCurrentWidget(self.plot_widget)

    def set_full_range(self, x: Sequence[float], y: Sequence[float]) -> None:
        """Set the (minimum, maximum) of each axis when the plot is not zoomed."""
        self.navigator.set_full_range(ViewRange(Interval(*x), Interval(*y)))
        self._apply_view_range()

    def describe_point(self, x: float, y: float) -> list[str]:
        """Return the lines of the cursor readout at (x, y), in axis coordinates."""
        return [", ".join(axis.format_value(value) for axis, value in zip(self._axes, (x, y), strict=True))]

    def add_line(self, x: Floats, y: Floats, colour: QColor, width: float = 1.8) -> pg.PlotCurveItem:
        pen = pg.mkPen(colour, width=theme.px(width) * self.devicePixelRatioF())
        line = pg.PlotCurveItem(x, y, pen=pen, antialias=True)
        # Antialiasing a wide path takes superlinear time in Qt; separate segments take linear time.
        line.setSegmentedLineMode("on")
        self.view.addItem(line)
        return line

    def _get_plot_rect(self) -> QRectF:
        return QRectF(self.plot_widget.viewportTransform().mapRect(self.view.mapRectToScene(self.view.rect())))

    def _apply_view_range(self) -> None:
        self.view.setRange(xRange=self.navigator.view_range.x, yRange=self.navigator.view_range.y, padding=0)
