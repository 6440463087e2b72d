"""The header of a plot: title, unit and legend entries."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ui.core.language.messages import translate
from ui.core.theme import px
from ui.plots.drawn.canvas import Canvas


class Legend(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.unit = ""
        self.entries: Sequence[tuple[str, QColor]] = ()
        self.setFixedHeight(px(22))

    def set_contents(self, unit: str, entries: Sequence[tuple[str, QColor]]) -> None:
        self.unit, self.entries = translate(unit), entries
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter, px(100) / 100)
            title_rect = canvas.draw_title(QRectF(self.rect()), self.title)
            canvas.draw_text(title_rect, self.unit)
            x = self.width() + canvas.to_pixels(12)
            for name, colour in reversed(self.entries):
                x -= (width := canvas.measure_width(name) + canvas.to_pixels(26))
                if x < title_rect.left() + canvas.measure_width(self.unit) + canvas.to_pixels(8):
                    break
                canvas.draw_legend_entry(x, 0, width, name, colour.name(), colour.alphaF())
