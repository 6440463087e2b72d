"""A semicircular polar chart of a quantity by azimuth, as a linear microphone array measures it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from ui.core import theme
from ui.plots.drawn.canvas import Canvas, Point
from ui.plots.drawn.scales import LinearScale


@dataclass(frozen=True)
class PolarSector:
    """Azimuth runs from 0 degrees at the right to 180 at the left. `segments` are stacked outwards."""

    azimuth_deg: float
    width_deg: float
    segments: Sequence[tuple[float, str]]  # (value, colour)
    tooltip: str = ""


@dataclass(frozen=True)
class PolarChart:
    """The click target of a sector or label is its azimuth in degrees."""

    sectors: Sequence[PolarSector] = ()
    labels: Sequence[tuple[float, str]] = ()
    selected_deg: float | None = None
    curve: Sequence[float] = ()  # values from 0 to 1, evenly spaced from 0 to 180 degrees

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        def to_point(azimuth_deg: float, distance: float) -> Point:
            angle = math.radians(azimuth_deg)
            return centre[0] + distance * math.cos(angle), centre[1] - distance * math.sin(angle)

        def build_arc(start_deg: float, stop_deg: float, distance: float) -> list[Point]:
            step_count = max(int(abs(stop_deg - start_deg) / 3), 2)
            return [
                to_point(start_deg + (stop_deg - start_deg) * step / step_count, distance)
                for step in range(step_count + 1)
            ]

        radius = min(rect.width() / 2 - canvas.to_pixels(36), rect.height() - canvas.to_pixels(46))
        centre = rect.center().x(), rect.center().y() + radius / 2
        max_value = 1.15 * max([1, *(sum(value for value, _ in sector.segments) for sector in self.sectors)])
        canvas.draw_polyline(build_arc(0, 180, radius), theme.FAINT)
        for value, name in LinearScale(0, max_value, min_step=1).list_ticks(4)[1:] if self.sectors else ():
            canvas.draw_polyline(build_arc(0, 180, radius * value / max_value), theme.LINE)
            canvas.draw_text_at(centre[0] + radius * value / max_value, centre[1] + canvas.to_pixels(12), name)
        for spoke_deg in range(0, 181, 30):
            canvas.draw_polyline([centre, to_point(spoke_deg, radius)], theme.LINE)
            canvas.draw_text_at(*to_point(spoke_deg, radius + canvas.to_pixels(17)), f"{spoke_deg}°")
        if (last_index := len(self.curve) - 1) > 0:
            outline = [
                to_point(180 * index / last_index, radius * strength) for index, strength in enumerate(self.curve)
            ]
            canvas.fill_polygon([centre, *outline], theme.ACCENT, 0.3)
            canvas.draw_polyline(outline, theme.ACCENT, 1.6)
        for sector in self.sectors:
            first_deg, last_deg = (
                min(max(sector.azimuth_deg + side * sector.width_deg / 2, 0), 180) for side in (-1, 1)
            )
            inner = 0.0
            for value, colour in sector.segments:
                outer = inner + radius * value / max_value
                canvas.fill_polygon(
                    build_arc(first_deg, last_deg, outer) + build_arc(last_deg, first_deg, inner), colour, 0.9
                )
                inner = outer
            for step in range(1, int(inner / canvas.to_pixels(8)) + 2):
                canvas.add_hit_region(
                    *to_point(sector.azimuth_deg, step * canvas.to_pixels(8)), sector.tooltip, sector.azimuth_deg
                )
        if self.selected_deg is not None:
            canvas.draw_polyline([centre, to_point(self.selected_deg, radius)], theme.TEXT, 1.5, dashed=True)
        label_rects: list[QRectF] = []
        for azimuth_deg, name in self.labels:
            label_rect = QRectF(
                0,
                0,
                min(canvas.measure_width(name, bold=True), radius / 2) + canvas.to_pixels(12),
                canvas.to_pixels(20),
            )
            x, y = to_point(azimuth_deg, 0.93 * radius)
            label_rect.translate(
                min(max(x - label_rect.width() / 2, rect.left()), rect.right() - label_rect.width()),
                y - canvas.to_pixels(10),
            )
            while any(label_rect.intersects(other) for other in label_rects):
                label_rect.translate(0, canvas.to_pixels(11))
            label_rects.append(label_rect)
            canvas.fill_rect(label_rect, theme.RAISED, radius=5)
            canvas.draw_text(
                label_rect.adjusted(canvas.to_pixels(6), 0, -canvas.to_pixels(6), 0), name, theme.TEXT, bold=True
            )
            canvas.add_hit_region(label_rect.center().x(), label_rect.center().y(), name, azimuth_deg)
