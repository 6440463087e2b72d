"""A widget that displays a chart, with tooltips, click targets, a cursor readout and zoom."""

import html
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip

from ui.core.theme import px
from ui.plots.drawn.canvas import Canvas, ChartPanel, Drawable, HitRegion
from ui.plots.drawn.navigator import Interval, PlotNavigator, ViewRange
from ui.plots.drawn.scales import Scale
from ui.widgets.basic import Card


class ChartCard(Card):
    target_clicked = Signal(object)  # the target of the clicked region

    def __init__(self) -> None:
        super().__init__()
        self.drawing: Drawable | None = None
        self.hit_regions: list[HitRegion] = []
        self._plot_rect = QRectF()
        self._scales: tuple[Scale, ...] = ()  # as last drawn
        self.navigator = PlotNavigator(self, lambda: self._plot_rect, self._describe_point)
        self.navigator.view_changed.connect(self.update)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_content(self, drawing: Drawable | None) -> None:
        self.drawing, self.hit_regions = drawing, []
        self._plot_rect = QRectF()
        if isinstance(drawing, ChartPanel):
            self.navigator.set_content_key((drawing.title, drawing.unit))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(150), px(110))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.drawing is not None:
            with QPainter(self) as painter:
                canvas = Canvas(painter, px(100) / 100, zoom_scales=self._zoom_scales)
                self.drawing.paint(canvas, QRectF(self.rect()).adjusted(px(12), px(10), -px(12), -px(10)))
            self.hit_regions, self._plot_rect = canvas.hit_regions, canvas.plot_rect
        if self._plot_rect.isEmpty():
            self.navigator.reset_zoom()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        region = self._find_region_at(event.position())
        is_clickable = region is not None and region.target is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_clickable else Qt.CursorShape.ArrowCursor)
        tooltip = (
            f"<div style='white-space:pre'>{html.escape(region.tooltip)}</div>" if region and region.tooltip else ""
        )
        QToolTip.showText(event.globalPosition().toPoint(), tooltip, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        region = self._find_region_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and region and region.target is not None:
            self.target_clicked.emit(region.target)

    def _zoom_scales(self, x_scale: Scale, y_scale: Scale) -> tuple[Scale, Scale]:
        self.navigator.set_full_range(
            ViewRange(*(Interval(scale.minimum, scale.maximum) for scale in (x_scale, y_scale)))
        )
        x, y = self.navigator.view_range
        self._scales = scales = (
            replace(x_scale, minimum=x.minimum, maximum=x.maximum),
            replace(y_scale, minimum=y.minimum, maximum=y.maximum),
        )
        return scales

    def _describe_point(self, x: float, y: float) -> list[str]:
        return [", ".join(scale.format_value(value) for scale, value in zip(self._scales, (x, y), strict=True))]

    def _find_region_at(self, position: QPointF) -> HitRegion | None:
        if self.navigator.zoomed_range and not self._plot_rect.contains(position):
            return None  # the points there are clipped
        candidates = (region for region in self.hit_regions if region.rect.contains(position))
        return min(candidates, key=lambda region: QLineF(region.rect.center(), position).length(), default=None)
