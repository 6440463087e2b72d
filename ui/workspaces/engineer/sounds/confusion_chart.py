"""A confusion matrix that scales to any number of classes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from station.sound_classification.examples import IntArray
from ui.core import theme
from ui.core.theme import px
from ui.plots.drawn.canvas import CENTRE, Canvas

NAME_WIDTH_FRACTION = 0.36


class ConfusionChart(QWidget):
    """A confusion matrix: rows are true classes, and columns are predicted classes."""

    cell_clicked = Signal(str, str)  # true class, predicted class

    def __init__(self) -> None:
        super().__init__()
        self.classes: Sequence[str] = ()
        self.counts: IntArray = np.zeros((0, 0), np.intp)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_counts(self, classes: Sequence[str], counts: IntArray) -> None:
        self.classes, self.counts = classes, counts
        self.update()

    def get_cell_rect(self, true_index: int, predicted_index: int) -> QRectF:
        """Return a cell's rectangle. Row -1 is the header."""
        left, class_count = NAME_WIDTH_FRACTION * self.width(), len(self.classes)
        width, height = min((self.width() - left) / class_count, px(84)), min(self.height() / (class_count + 1), px(64))
        return QRectF(left + predicted_index * width, (true_index + 1) * height, width, height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.classes:
            first_cell = self.get_cell_rect(0, 0)
            offset: QPointF = event.position() - first_cell.topLeft()
            true_index, predicted_index = int(offset.y() // first_cell.height()), int(offset.x() // first_cell.width())
            if 0 <= min(true_index, predicted_index) <= max(true_index, predicted_index) < len(self.classes):
                self.cell_clicked.emit(self.classes[true_index], self.classes[predicted_index])

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.classes:
            return
        cell_size = self.get_cell_rect(0, 0).size()
        font_size = min(px(14), 0.7 * cell_size.height(), 0.55 * cell_size.width())
        with QPainter(self) as painter:
            canvas = Canvas(painter, 1)  # the sizes below are already scaled
            for true_index, (name, counts) in enumerate(zip(self.classes, self.counts, strict=True)):
                row = self.get_cell_rect(true_index, 0).united(self.get_cell_rect(true_index, len(counts) - 1))
                name_rect = QRectF(0, row.top(), row.left() - px(8), row.height())
                canvas.draw_text(name_rect, f"{true_index + 1}  {name}", theme.TEXT, size=font_size)
                canvas.draw_text(
                    self.get_cell_rect(-1, true_index), str(true_index + 1), theme.MUTED, CENTRE, font_size
                )
                canvas.fill_rect(row.adjusted(1, 1, -1, -1), theme.BACKGROUND)
                for predicted_index in np.flatnonzero(counts).tolist():
                    cell, count = self.get_cell_rect(true_index, predicted_index), counts[predicted_index]
                    colour = theme.GOOD if predicted_index == true_index else theme.BAD
                    canvas.fill_rect(cell.adjusted(1, 1, -1, -1), colour, 0.25 + 0.45 * count / counts.sum())
                    canvas.draw_text(cell, str(count), theme.TEXT, CENTRE, font_size)
