"""A base class for pages that refresh only while they are visible."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class RefreshOnShow(QWidget):
    """Reloads its data whenever it is shown, and never while it is hidden."""

    def refresh_view(self) -> None:
        raise NotImplementedError

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh_view()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.refresh_view()
