"""A transient notice."""

from PySide6.QtCore import Qt, QTimer

from ui.widgets.basic import Text

DISPLAY_DURATION_MS = 9000


class Toast(Text):
    """A bar with its own row in the window's layout, so that it never covers a result."""

    def __init__(self) -> None:
        super().__init__(role="toast", wrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=DISPLAY_DURATION_MS)
        self._timer.timeout.connect(self.hide)

    def show_message(self, text: str) -> None:
        """Show `text`. An empty `text` hides the message."""
        self.show_text(text)
        self._timer.start()
