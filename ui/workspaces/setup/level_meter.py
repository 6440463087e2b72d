"""A live input level meter."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from calibration.tone import FLOOR_DBFS, Level
from ui.core import theme
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.plots.drawn.canvas import RIGHT, Canvas

MIN_DBFS = -120
WARNING_PEAK_DBFS = -6


class LevelMeter(QWidget):
    """A bar for the RMS level, and a tick for the peak."""

    def __init__(self, name: str = "") -> None:
        super().__init__()
        self.name = name
        self.level: Level | None = None
        self.setFixedHeight(px(34))
        self.setMinimumWidth(px(140))

    def show_level(self, level: Level | None) -> None:
        self.level = level
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        track = QRectF(0, self.height() - px(12), self.width(), px(8))
        text_rect = QRectF(0, 0, self.width(), track.top() - px(2))
        with QPainter(self) as painter:
            canvas = Canvas(painter, px(100) / 100)
            canvas.draw_text(text_rect, self.name)
            canvas.fill_rect(track, theme.RAISED, radius=3)
            if (level := self.level) is None:
                return
            colour = (
                theme.BAD if level.clipped else theme.WARNING if level.peak_dbfs > WARNING_PEAK_DBFS else theme.GOOD
            )
            rms_width = track.width() * _dbfs_to_fraction(level.rms_dbfs)
            canvas.fill_rect(QRectF(0, track.top(), rms_width, track.height()), colour, radius=3)
            peak_x = max(0, track.width() * _dbfs_to_fraction(level.peak_dbfs) - px(2))
            canvas.fill_rect(QRectF(peak_x, track.top(), px(2), track.height()), theme.TEXT, radius=3)
            canvas.draw_text(text_rect, self._format_reading(level), theme.BAD if level.clipped else theme.TEXT, RIGHT)

    def _format_reading(self, level: Level) -> str:
        if level.clipped:
            return translate("Clipping: reduce gain")
        if level.peak_dbfs <= FLOOR_DBFS:
            return translate("No signal")
        return translate("{level:.0f} dB FS").format(level=level.rms_dbfs)


def _dbfs_to_fraction(dbfs: float) -> float:
    return min(1, max(0, 1 - dbfs / MIN_DBFS))
