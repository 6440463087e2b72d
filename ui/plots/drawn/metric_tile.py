"""A tile that shows one metric in large type, with lines of detail."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from ui.core import theme
from ui.plots.drawn.canvas import RIGHT, Canvas, HitRegion


@dataclass(frozen=True)
class MetricTile:
    title: str
    value: str
    lines: Sequence[str] = ()
    colour: str = theme.TEXT
    badge: tuple[str, str] | None = None  # text and colour, drawn beside the value
    tooltip: str = ""
    target: object = None

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        title_rect = canvas.draw_title(rect, self.title)
        value_rect = QRectF(rect.left(), title_rect.bottom(), rect.width(), canvas.to_pixels(40))
        font_size = next(
            (
                font_size
                for font_size in (29, 24, 20)
                if canvas.measure_width(self.value, font_size, bold=True) <= value_rect.width()
            ),
            17,
        )
        canvas.draw_text(value_rect, self.value, self.colour, size=font_size, bold=True)
        if self.badge:
            value_rect.setLeft(
                value_rect.left() + canvas.measure_width(self.value, font_size, bold=True) + canvas.to_pixels(6)
            )
            canvas.draw_text(value_rect, *self.badge, RIGHT, 13, bold=True)
        for index, text in enumerate(self.lines):
            canvas.draw_text(
                QRectF(
                    rect.left(), value_rect.bottom() + canvas.to_pixels(17 * index), rect.width(), canvas.to_pixels(17)
                ),
                text,
            )
        canvas.hit_regions.append(HitRegion(rect, "\n".join(filter(None, [*self.lines, self.tooltip])), self.target))
