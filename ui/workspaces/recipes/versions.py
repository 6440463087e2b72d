"""A recipe's version history: each version's changes and text, and restoring it."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QPushButton

from station.common.errors import StationError
from station.domain.recipe_file import dump_recipe
from station.recipe_editing.saving import RecipeVersion, load_version_history
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.session.context import WindowContext
from ui.widgets.basic import STRETCH, Card, Text, make_column, make_row
from ui.widgets.refresh_on_show import RefreshOnShow
from ui.widgets.time_format import format_local_time
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.form import make_list_widget, make_note

MAX_LISTED_CHANGES = 4


class VersionsPage(RefreshOnShow):
    def __init__(self, context: WindowContext, draft: RecipeEditModel) -> None:
        super().__init__()
        self._context, self._draft = context, draft
        self._name = ""
        self.versions: list[RecipeVersion] = []  # newest first
        self.version_list = make_list_widget()
        self.hint = make_note(translate("Nothing is saved under this name yet. Every save adds a version."))
        self.title = Text(role="heading")
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.viewport().setAutoFillBackground(False)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(px(13))
        self.text.setFont(font)
        self.restore_button = QPushButton(translate("Restore this version"))
        left = Card(
            make_column(Text(translate("Versions"), "heading"), self.hint, self.version_list, grow=self.version_list),
            width=370,
        )
        right = Card(make_column(make_row(self.title, STRETCH, self.restore_button), self.text, grow=self.text))
        self.setLayout(make_row(left, right, grow=right))
        self.version_list.currentRowChanged.connect(self._show_text)
        self.restore_button.clicked.connect(self._restore_version)
        context.changed.connect(self.refresh_if_shown)
        draft.changed.connect(self.refresh_if_shown)

    def refresh_view(self) -> None:
        store, name = self._context.store, self._draft.name
        self._context.worker.submit_job(
            lambda: load_version_history(store, name),
            lambda loaded_versions: self._show_versions(name, loaded_versions),
            self._context.show_error,
            replacement_key="versions",
        )

    def _show_versions(self, name: str, versions: list[RecipeVersion]) -> None:
        if versions and (name, versions[::-1]) == (self._name, self.versions):
            return
        self.version_list.clear()
        self._name, self.versions = name, versions[::-1]
        for version in self.versions:
            details = (
                translate("Version {number}").format(number=version.number),
                format_local_time(version.time, seconds=False) if version.time else None,
                version.user_name,
            )
            changes = [
                *map(translate, version.changes[:MAX_LISTED_CHANGES]),
                *["…"] * (len(version.changes) > MAX_LISTED_CHANGES),
            ]
            self.version_list.addItem("\n    ".join([" · ".join(filter(None, details)), *changes]))
        self.hint.setVisible(not versions)
        self.version_list.setCurrentRow(0)
        self._show_text(self.version_list.currentRow())

    def _show_text(self, index: int) -> None:
        self.restore_button.setEnabled(index > 0)
        self.title.setText(
            translate("Version {number}").format(number=self.versions[index].number) if index >= 0 else ""
        )
        try:
            text = self._context.store.recipes.read_text(self._name, self.versions[index].number) if index >= 0 else ""
        except StationError as error:
            text = translate(str(error))
        self.text.setPlainText(text)

    def _restore_version(self) -> None:
        recipes, number = self._context.store.recipes, self.versions[self.version_list.currentRow()].number
        try:
            values, text = dump_recipe(recipes.load_version(self._name, number)), recipes.read_text(self._name, number)
            self._draft.start_editing(values, text, recipes.load_current_recipe(self._name))
        except StationError as error:
            self._context.show_error(error)
            return
        self._context.notice_posted.emit(
            translate("Version {number} is loaded in the editor. Save to test with it.").format(number=number)
        )
