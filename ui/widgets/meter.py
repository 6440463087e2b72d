"""A thin progress bar, and a slider in the same style."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QWidget

from ui.core import theme
from ui.core.theme import px


class Meter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.fraction = 0.0
        self.setFixedHeight(px(6))

    def set_fraction(self, fraction: float) -> None:
        self.fraction = fraction
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint_bar(painter, QRectF(self.rect()), self.fraction)


class Slider(QSlider):
    """A slider whose handle moves to the clicked position. A tick marks the initial value."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.initial_value = 0
        self.setFixedHeight(px(26))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        fraction = (event.position().x() - self._get_track_rect().left()) / self._get_track_rect().width()
        self.setValue(round(self.minimum() + fraction * (self.maximum() - self.minimum())))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint_bar(painter, self._get_track_rect(), 0)
            painter.setBrush(QColor(theme.MUTED))
            painter.drawRect(
                QRectF(self._get_handle_position(self.initial_value).x() - 1, px(3), 2, self.height() - px(6))
            )
            if self.hasFocus():
                painter.setBrush(theme.apply_opacity(theme.ACCENT, 0.3))
                painter.drawEllipse(self._get_handle_position(self.value()), px(12), px(12))
            painter.setBrush(QColor(theme.ACCENT if self.isEnabled() else theme.FAINT))
            painter.drawEllipse(self._get_handle_position(self.value()), px(8), px(8))

    def _get_track_rect(self) -> QRectF:
        return QRectF(px(12), self.height() / 2 - px(3), self.width() - px(24), px(6))

    def _get_handle_position(self, value: int) -> QPointF:
        track, fraction = self._get_track_rect(), (value - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return QPointF(track.left() + fraction * track.width(), track.center().y())


def _paint_bar(painter: QPainter, rect: QRectF, fraction: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, filled_fraction in ((theme.LINE, 1), (theme.ACCENT, fraction)):
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(
            rect.adjusted(0, 0, (filled_fraction - 1) * rect.width(), 0), rect.height() / 2, rect.height() / 2
        )
