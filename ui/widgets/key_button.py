"""A button that shows its keyboard shortcut."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QStyle, QStyleOptionButton, QStylePainter

from ui.core import theme
from ui.core.theme import px


class KeyButton(QPushButton):
    """It accepts no focus, so that Space never activates it. Its workspace binds the shortcut."""

    def __init__(self, text: str, key: str, role: str = "") -> None:
        super().__init__(text)
        self._key = key
        self._key_font = theme.make_font(px(11), QFont.Weight.Bold)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        theme.set_role(self, role)

    def _get_keycap_width(self) -> int:
        return QFontMetrics(self._key_font).horizontalAdvance(self._key) + px(10)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + self._get_keycap_width() + px(32), px(40))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        keycap_rect = QRect(
            self.width() - self._get_keycap_width() - px(10),
            self.height() // 2 - px(9),
            self._get_keycap_width(),
            px(19),
        )
        keycap_colour = theme.BACKGROUND if self.property("role") == "primary" else theme.MUTED
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButtonBevel, option)
            option.rect = self.rect().adjusted(px(4), 0, -keycap_rect.width() - px(10), 0)
            painter.drawControl(QStyle.ControlElement.CE_PushButtonLabel, option)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.apply_opacity(keycap_colour, 0.16 if self.isEnabled() else 0.06))
            painter.drawRoundedRect(keycap_rect, px(4), px(4))
            painter.setPen(QColor(keycap_colour if self.isEnabled() else theme.FAINT))
            painter.setFont(self._key_font)
            painter.drawText(keycap_rect, Qt.AlignmentFlag.AlignCenter, self._key)
