"""A grid of counts, such as a confusion matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from ui.core import theme
from ui.plots.drawn.canvas import CENTRE, Canvas, HitRegion


@dataclass(frozen=True)
class MatrixCell:
    value_text: str
    caption: str = ""
    colour: str = theme.MUTED
    target: object = None


@dataclass(frozen=True)
class MatrixChart:
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[MatrixCell]]]

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        gap, header_height = canvas.to_pixels(5), canvas.to_pixels(20)
        label_width = min(max(canvas.measure_width(name, 13) for name, _ in self.rows), rect.width() / 4) + gap
        width = (rect.width() - label_width) / len(self.columns)
        height = min((rect.height() - header_height) / len(self.rows), canvas.to_pixels(90))
        for column_index, name in enumerate(self.columns):
            canvas.draw_text(
                QRectF(rect.left() + label_width + column_index * width + gap, rect.top(), width - gap, header_height),
                name,
                alignment=CENTRE,
            )
        for row_index, (name, cells) in enumerate(self.rows):
            top = rect.top() + header_height + row_index * height + gap
            canvas.draw_text(QRectF(rect.left(), top, label_width, height - gap), name, theme.TEXT, size=13)
            for column_index, cell in enumerate(cells):
                tile = QRectF(rect.left() + label_width + column_index * width + gap, top, width - gap, height - gap)
                canvas.fill_rect(tile, cell.colour, 0.13, radius=6)
                y_offset = canvas.to_pixels(9) if cell.caption else 0
                canvas.draw_text(tile.translated(0, -y_offset), cell.value_text, cell.colour, CENTRE, 19, bold=True)
                canvas.draw_text(tile.translated(0, canvas.to_pixels(13)), cell.caption, alignment=CENTRE)
                canvas.hit_regions.append(HitRegion(tile, f"{cell.caption}  {cell.value_text}".strip(), cell.target))
