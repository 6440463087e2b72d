"""A sidebar button that shows a calibration step's status."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from station.domain.verdict import Verdict
from ui.core import theme
from ui.core.theme import px
from ui.plots.drawn.canvas import Canvas
from ui.widgets.status_icons import COLOURS, Sign, paint_status_icon


class StepButton(QAbstractButton):
    def __init__(self, number: int, title: str) -> None:
        super().__init__()
        self._number = number
        self.sign: Sign | None = None
        self.detail = ""
        self._is_new = True
        self.setText(title)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setMinimumSize(px(256), px(56))

    def set_status(self, sign: Sign | None, detail: str, *, is_new: bool = True) -> None:
        """Set the icon and detail text.

        Without `sign`, the step number is shown. Unless `is_new`, the icon is grey, to mark a value from the saved
        calibration.
        """
        self.sign, self.detail, self._is_new = sign, detail, is_new
        self.setAccessibleDescription(detail)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter, px(100) / 100)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            if self.isChecked() or self.hasFocus() or (self.underMouse() and self.isEnabled()):
                canvas.fill_rect(QRectF(self.rect()), theme.LINE, 1 if self.isChecked() else 0.4, radius=8)
            self._paint_icon(painter, QRectF(px(10), px(15), px(26), px(26)))
            text_rect = QRectF(px(48), px(8), self.width() - px(54), px(21))
            canvas.draw_text(text_rect, self.text(), theme.TEXT, size=14, bold=True)
            canvas.draw_text(text_rect.translated(0, px(19)), self.detail)

    def _paint_icon(self, painter: QPainter, icon_rect: QRectF) -> None:
        if self.sign is not None:
            colour = COLOURS[self.sign] if self._is_new else COLOURS[Verdict.UNJUDGED]
            paint_status_icon(painter, icon_rect, self.sign, colour, theme.BACKGROUND)
            return
        painter.setPen(QColor(theme.ACCENT if self.isChecked() else theme.MUTED))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(icon_rect)
        painter.setFont(theme.make_font(px(13), QFont.Weight.Bold))
        painter.drawText(icon_rect, Qt.AlignmentFlag.AlignCenter, str(self._number))
