"""The serial bar's persistent settings: the production lot, and the menu of options that rarely change."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget, QWidgetAction

from station.domain.serials import MAX_SERIAL_LENGTH
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.session.context import WindowContext
from ui.widgets.basic import Text, make_row


class LotField(QWidget):
    """A scan sets the lot only while `scan_button` is checked. Otherwise it is a serial, whichever widget has focus."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self._recipe_name: str | None = None  # whose lot `edit` shows
        self.edit = QLineEdit(placeholderText=translate("None"), maxLength=MAX_SERIAL_LENGTH)
        self.edit.setAccessibleName(translate("Lot"))
        self.edit.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.edit.setFixedWidth(px(130))
        self.scan_button = QPushButton(translate("Scan"))
        self.scan_button.setToolTip(translate("Use the next scan as the lot number"))
        self.scan_button.setCheckable(True)
        self.scan_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(make_row(Text(translate("Lot"), "muted"), self.edit, self.scan_button, gap=6))
        self.edit.editingFinished.connect(self.commit_lot)
        self.scan_button.toggled.connect(
            lambda checked: context.notice_posted.emit(translate("Scan the lot barcode.") if checked else "")
        )
        context.changed.connect(self._show_recipe_lot)
        self._show_recipe_lot()

    def accept_scan(self, code: str) -> None:
        self.scan_button.setChecked(False)
        self.edit.setText(code)
        self.commit_lot()

    def commit_lot(self) -> None:
        self._context.lot = self.edit.text().strip()

    def _show_recipe_lot(self) -> None:
        """Show the lot of a newly selected recipe. Any other change must not interrupt typing."""
        recipe = self._context.recipe
        self.setEnabled(recipe is not None)
        if recipe and recipe.name != self._recipe_name:
            self._recipe_name = recipe.name
            self.edit.setText(self._context.lot)


class OptionsButton(QPushButton):
    def __init__(self) -> None:
        super().__init__(translate("Options"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.prefix = QLineEdit(placeholderText=translate("None"))
        self.prefix.setFixedWidth(px(90))
        prefix_row = QWidget()
        prefix_row.setLayout(make_row(Text(translate("Strip scanner prefix")), self.prefix))
        prefix_row.setContentsMargins(px(14), px(6), px(8), px(6))
        menu = QMenu(self)
        prefix_action = QWidgetAction(menu)
        prefix_action.setDefaultWidget(prefix_row)
        menu.addAction(prefix_action)
        self.recipe_by_serial = menu.addAction(translate("Select recipe by serial"))
        self.recipe_by_serial.setCheckable(True)
        self.full_screen = menu.addAction(translate("Full screen") + "\tF11")
        self.diagnostics = menu.addAction(translate("Diagnostics"))
        self.calibrate = menu.addAction(translate("Edit calibration"))
        self.setMenu(menu)
