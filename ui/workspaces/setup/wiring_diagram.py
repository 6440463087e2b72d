"""A block diagram of the signal chain for a calibration step."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ui.core import theme
from ui.core.theme import px


class WiringDiagram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: Sequence[str] = ()
        self._highlighted_index: int | None = None
        self.setFixedHeight(px(44))
        self.hide()

    def show_chain(self, *blocks: str, highlighted_index: int | None = None) -> None:
        """Display `blocks` in order. `highlighted_index` is the block that the user connects for this step."""
        self._blocks, self._highlighted_index = blocks, highlighted_index
        self.setAccessibleName(" → ".join(blocks))
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            left, centre_y = 1.0, self.height() / 2
            for index, text in enumerate(self._blocks):
                if index:
                    tip = QPointF(left + px(36), centre_y)
                    painter.setPen(QPen(QColor(theme.FAINT), px(2), c=Qt.PenCapStyle.RoundCap))
                    for start in (QPointF(px(30), 0), QPointF(px(6), px(5)), QPointF(px(6), -px(5))):
                        painter.drawLine(tip - start, tip)
                    left += px(42)
                block_rect = QRectF(left, px(3), painter.fontMetrics().horizontalAdvance(text) + px(32), px(38))
                is_highlighted = index == self._highlighted_index
                painter.setPen(QColor(theme.ACCENT if is_highlighted else theme.LINE))
                painter.setBrush(theme.apply_opacity(theme.ACCENT, 0.14) if is_highlighted else QColor(theme.RAISED))
                painter.drawRoundedRect(block_rect, px(8), px(8))
                painter.setPen(QColor(theme.ACCENT if is_highlighted else theme.TEXT))
                painter.drawText(block_rect, Qt.AlignmentFlag.AlignCenter, text)
                left = block_rect.right()
