"""Labels, cards and layouts with the theme's spacing."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QWidget

from ui.core.theme import px, set_role

GAP = 12
STRETCH = None  # as a layout item, it fills the remaining space

Item = QWidget | QLayout | None


class Text(QLabel):
    """A label that never interprets its text as HTML. Use it instead of QLabel."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        set_role(self, role)

    def show_text(self, text: str) -> None:
        """Set `text`, and hide the label if it is empty."""
        self.setText(text)
        self.setVisible(bool(text))


class ElidedText(Text):
    """One line of user-supplied text, elided so that it can never widen the window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        elided_text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, elided_text)


class Card(QFrame):
    """A panel around one layout."""

    def __init__(self, layout: QLayout | None = None, margin: int = GAP, width: int | None = None) -> None:
        super().__init__()
        set_role(self, "card")
        if width is not None:
            self.setFixedWidth(px(width))
        if layout is not None:
            self.set_content(layout, margin)

    def set_content(self, layout: QLayout, margin: int = GAP) -> None:
        layout.setContentsMargins(px(margin + 2), px(margin), px(margin + 2), px(margin))
        self.setLayout(layout)


def make_hint(text: str = "") -> Text:
    """Return the placeholder label of an empty view."""
    label = Text(text, "muted", wrap=True)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label


def make_row(*items: Item, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    """Return a horizontal layout of `items`, in which `grow` takes the remaining space."""
    return _make_box_layout(QBoxLayout.Direction.LeftToRight, items, gap, grow)


def make_column(*items: Item, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    return _make_box_layout(QBoxLayout.Direction.TopToBottom, items, gap, grow)


def _make_box_layout(direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, grow: Item) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(px(gap))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout
