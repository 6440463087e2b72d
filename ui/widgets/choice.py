"""A drop-down list."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate

from ui.core.theme import px


class Choice(QComboBox):
    """A combo box that changes only by a click in its popup, so that wheel or scanner input cannot switch a recipe."""

    selected = Signal(str)  # emitted only for a selection by the user
    opening = Signal()

    def __init__(self, placeholder: str, min_character_count: int = 14) -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(placeholder)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(min_character_count)
        self.activated.connect(lambda index: self.selected.emit(self.itemData(index)))

    def set_options(self, options: Iterable[tuple[str, str]], current: str | None) -> None:
        """Set the options, as (value, text) pairs, and select `current`."""
        self.clear()
        for value, text in options:
            self.addItem(text, value)
        self.select_value(current)
        if self.view().isVisible():
            self.open_list()

    def select_value(self, value: str | None) -> None:
        self.setCurrentIndex(-1 if value is None else self.findData(value))

    def showPopup(self) -> None:
        self.opening.emit()
        self.open_list()

    def open_list(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + px(24), px(700)))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
