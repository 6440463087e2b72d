"""A horizontal bar chart, so that long names are legible. Each row shows a bar or an interval."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from ui.core import theme
from ui.plots.drawn.canvas import RIGHT, Canvas, HitRegion

ROW_HEIGHT, MIN_ROW_HEIGHT = 30, 19


@dataclass(frozen=True)
class Bar:
    name: str
    value: float | None
    text: str  # the formatted value
    colour: str = theme.ACCENT
    note: str = ""  # a secondary column at the right
    interval: tuple[float, float] | None = None  # if set, the value is drawn as a marker on this interval
    target: object = None


@dataclass(frozen=True)
class BarChart:
    bars: Sequence[Bar]

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        max_rows = max(int(rect.height() / canvas.to_pixels(MIN_ROW_HEIGHT)), 2)
        bars = self.bars if len(self.bars) <= max_rows else self.bars[: max_rows - 1]
        height = min(rect.height() / min(len(self.bars), max_rows), canvas.to_pixels(ROW_HEIGHT))
        gap = canvas.to_pixels(10)
        name_width = min(max(canvas.measure_width(bar.name, 13) for bar in bars), 0.5 * rect.width())
        text_width = max(canvas.measure_width(bar.text, 13, bold=True) for bar in bars)
        note_width = max(canvas.measure_width(bar.note) + gap if bar.note else 0 for bar in bars)
        max_value = max(bar.interval[1] if bar.interval else bar.value or 0 for bar in bars) or 1
        min_value = min((bar.interval[0] for bar in bars if bar.interval), default=0)
        for index, bar in enumerate(bars):
            row = QRectF(rect.left(), rect.top() + index * height, rect.width(), height)
            canvas.draw_text(QRectF(row.left(), row.top(), name_width, height), bar.name, theme.TEXT, size=13)
            canvas.draw_text(row, bar.note, alignment=RIGHT)
            canvas.draw_text(row.adjusted(0, 0, -note_width, 0), bar.text, theme.TEXT, RIGHT, 13, bold=True)
            track = row.adjusted(name_width + gap, 0.22 * height, -note_width - text_width - gap, -0.22 * height)
            if bar.value is not None and track.width() > 0:
                _paint_bar(canvas, track, bar, bar.value, min_value, track.width() / (max_value - min_value or 1))
            canvas.hit_regions.append(HitRegion(row, "  ".join((bar.name, bar.text, bar.note)).strip(), bar.target))
        if overflow := self.bars[len(bars) :]:
            row = QRectF(rect.left(), rect.top() + len(bars) * height, rect.width(), height)
            canvas.draw_text(row, f"+{len(overflow)}: " + ", ".join(bar.name for bar in overflow))
            canvas.hit_regions.append(HitRegion(row, "\n".join(f"{bar.name}  {bar.text}" for bar in overflow[:30])))


def _paint_bar(canvas: Canvas, track: QRectF, bar: Bar, value: float, min_value: float, pixels_per_unit: float) -> None:
    lower, upper = bar.interval or (0, value)
    length = max((upper - lower) * pixels_per_unit, canvas.to_pixels(2))
    bar_rect = QRectF(track.left() + (lower - min_value) * pixels_per_unit, track.top(), length, track.height())
    canvas.fill_rect(bar_rect, bar.colour, 0.3 if bar.interval else 1)
    if bar.interval:
        canvas.draw_marker(track.left() + (value - min_value) * pixels_per_unit, track.center().y(), bar.colour, 4.5)
