"""A Cartesian chart and the layers that it can draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from PySide6.QtCore import QRectF

from ui.core import theme
from ui.plots.drawn.canvas import LEFT, RIGHT, Canvas, HitRegion, Point
from ui.plots.drawn.scales import Scale

MAX_COLUMN_WIDTH = 110
MAX_MARKER_COUNT = 400  # more markers would merge into the line


@dataclass(frozen=True)
class PlotArea:
    """Maps data values to canvas coordinates. Values outside an axis's full range are clamped to its edge."""

    rect: QRectF
    x_scale: Scale
    y_scale: Scale
    full_scales: tuple[Scale, Scale]  # x and y, without the zoom

    def map_x(self, value: float) -> float:
        return self.rect.left() + self.rect.width() * _normalise_value(value, self.x_scale, self.full_scales[0])

    def map_y(self, value: float) -> float:
        return self.rect.bottom() - self.rect.height() * _normalise_value(value, self.y_scale, self.full_scales[1])


def _normalise_value(value: float, scale: Scale, full_scale: Scale) -> float:
    return (min(max(value, full_scale.minimum), full_scale.maximum) - scale.minimum) / (scale.maximum - scale.minimum)


class Layer(Protocol):
    def paint(self, canvas: Canvas, plot_area: PlotArea) -> None: ...


@dataclass(frozen=True)
class CartesianChart:
    x_scale: Scale
    y_scale: Scale
    layers: Sequence[Layer]

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        full_scales = self.x_scale, self.y_scale
        x_scale, y_scale = canvas.zoom_scales(*full_scales)
        y_ticks = y_scale.list_ticks(int(rect.height() / canvas.to_pixels(30)))
        label_width = max([canvas.to_pixels(26), *(canvas.measure_width(name) for _, name in y_ticks)])
        plot_rect = rect.adjusted(
            label_width + canvas.to_pixels(6), canvas.to_pixels(8), -canvas.to_pixels(14), -canvas.to_pixels(20)
        )
        plot_area = PlotArea(plot_rect, x_scale, y_scale, full_scales)
        canvas.plot_rect = plot_rect
        for value, name in y_ticks:
            canvas.draw_polyline(
                [(plot_rect.left(), plot_area.map_y(value)), (plot_rect.right(), plot_area.map_y(value))], theme.LINE
            )
            canvas.draw_text_at(plot_rect.left() - canvas.to_pixels(6), plot_area.map_y(value), name, alignment=RIGHT)
        for value, name in x_scale.list_ticks(int(plot_rect.width() / canvas.to_pixels(56))):
            canvas.draw_polyline(
                [
                    (plot_area.map_x(value), plot_rect.bottom()),
                    (plot_area.map_x(value), plot_rect.bottom() + canvas.to_pixels(3)),
                ],
                theme.FAINT,
            )
            canvas.draw_text_at(plot_area.map_x(value), plot_rect.bottom() + canvas.to_pixels(13), name)
        is_zoomed = (x_scale, y_scale) != full_scales
        if is_zoomed:
            canvas.painter.setClipRect(plot_rect)
        for layer in self.layers:
            layer.paint(canvas, plot_area)
        if is_zoomed:
            canvas.painter.setClipping(False)


@dataclass(frozen=True)
class LineLayer:
    """A polyline with a gap at each non-finite y value."""

    points: Sequence[Point]
    colour: str
    width: float = 1.6
    dashed: bool = False

    def paint(self, canvas: Canvas, plot_area: PlotArea) -> None:
        runs = groupby(self.points, lambda point: math.isfinite(point[1]))
        for run in (run for is_finite, run in runs if is_finite):
            canvas.draw_polyline(
                ((plot_area.map_x(x), plot_area.map_y(y)) for x, y in run), self.colour, self.width, dashed=self.dashed
            )


@dataclass(frozen=True)
class Marker:
    x: float
    y: float
    tooltip: str = ""
    target: object = None


@dataclass(frozen=True)
class MarkerLayer:
    markers: Sequence[Marker]
    colour: str
    radius: float = 3

    def paint(self, canvas: Canvas, plot_area: PlotArea) -> None:
        for marker in self.markers:
            x, y = plot_area.map_x(marker.x), plot_area.map_y(marker.y)
            if len(self.markers) <= MAX_MARKER_COUNT or self.radius >= 3:
                canvas.draw_marker(x, y, self.colour, self.radius)
            canvas.add_hit_region(x, y, marker.tooltip, marker.target)


@dataclass(frozen=True)
class Patch:
    left: float
    right: float
    lower: float
    upper: float
    colour: str
    tooltip: str = ""
    target: object = None


@dataclass(frozen=True)
class PatchLayer:
    """Rectangles in data coordinates, for confidence intervals or stacked columns."""

    patches: Sequence[Patch]
    opacity: float = 1
    gap: float = 0  # the fraction of each patch's width that is left empty

    def paint(self, canvas: Canvas, plot_area: PlotArea) -> None:
        for patch in self.patches:
            left, top = plot_area.map_x(patch.left), plot_area.map_y(patch.upper)
            rect = QRectF(left, top, plot_area.map_x(patch.right) - left, plot_area.map_y(patch.lower) - top)
            padding = max(rect.width() * self.gap, rect.width() - canvas.to_pixels(MAX_COLUMN_WIDTH)) if self.gap else 0
            rect.adjust(padding / 2, 0, -padding / 2, 0)
            canvas.fill_rect(rect, patch.colour, self.opacity, radius=0)
            if patch.tooltip:
                canvas.hit_regions.append(HitRegion(rect, patch.tooltip, patch.target))


@dataclass(frozen=True)
class BandLayer:
    lower: Sequence[Point]
    upper: Sequence[Point]
    colour: str

    def paint(self, canvas: Canvas, plot_area: PlotArea) -> None:
        canvas.fill_polygon(
            ((plot_area.map_x(x), plot_area.map_y(y)) for x, y in [*self.lower, *reversed(self.upper)]),
            self.colour,
            0.25,
        )


@dataclass(frozen=True)
class ReferenceLine:
    """A labelled horizontal line."""

    y: float
    name: str
    colour: str

    def paint(self, canvas: Canvas, plot_area: PlotArea) -> None:
        y = plot_area.map_y(self.y)
        canvas.draw_polyline([(plot_area.rect.left(), y), (plot_area.rect.right(), y)], self.colour, 1.2)
        direction = 1 if y < plot_area.rect.top() + canvas.to_pixels(10) else -1
        label_y, width = y + direction * canvas.to_pixels(10), canvas.measure_width(self.name) + canvas.to_pixels(4)
        canvas.fill_rect(
            QRectF(plot_area.rect.right() - width, label_y - canvas.to_pixels(8), width, canvas.to_pixels(16)),
            theme.PANEL,
            0.8,
        )
        canvas.draw_text_at(plot_area.rect.right(), label_y, self.name, self.colour, RIGHT)


@dataclass(frozen=True)
class EventMarkers:
    """Labelled vertical lines, such as for a judge change. A label that would overlap the previous one is omitted."""

    events: Sequence[tuple[float, str]]

    def paint(self, canvas: Canvas, plot_area: PlotArea) -> None:
        next_free_x, top = plot_area.rect.left(), plot_area.rect.top()
        for value, name in sorted(self.events):
            if plot_area.x_scale.minimum <= value <= plot_area.x_scale.maximum:
                x, width = plot_area.map_x(value), canvas.measure_width(name) + canvas.to_pixels(8)
                canvas.draw_polyline([(x, top), (x, plot_area.rect.bottom())], theme.FAULT, 1.2, dashed=True)
                canvas.add_hit_region(x, top + canvas.to_pixels(8), name)
                left = (
                    x + canvas.to_pixels(1) if x + width <= plot_area.rect.right() else x - width - canvas.to_pixels(1)
                )
                if left >= next_free_x:
                    canvas.fill_rect(QRectF(left, top, width, canvas.to_pixels(17)), theme.PANEL, 0.8)
                    canvas.draw_text_at(left + canvas.to_pixels(4), top + canvas.to_pixels(8), name, theme.FAULT, LEFT)
                    next_free_x = left + width
