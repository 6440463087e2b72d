"""The header above the forms: the recipe's name and status, and actions on the whole recipe."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from station.common.errors import StationError
from station.domain.recipe_file import dump_recipe
from station.recipe_editing.recipe_values import apply_calibrated_channels, replace_value
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.session.context import WindowContext
from ui.widgets.basic import ElidedText, Text, make_column, make_row
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.saver import DraftSaver

# The level has no default, because no value is safe for every unit.
BLANK_RECIPE_VALUES = {
    "sweep": {"start_hz": 100, "stop_hz": 10_000, "duration_s": 0.5},
    "channels": {"microphone": 1, "output": 1},
}


class Header(QWidget):
    recipe_created = Signal()  # a new recipe was opened for editing

    def __init__(self, context: WindowContext, draft: RecipeEditModel, saver: DraftSaver) -> None:
        super().__init__()
        self._context, self._draft, self._saver = context, draft, saver
        self.title, self.status_label = ElidedText(role="title"), ElidedText()
        self.title.setMaximumWidth(px(380))
        (
            self.new_button,
            self.import_button,
            self.export_button,
            self.undo_button,
            self.discard_button,
            self.save_button,
        ) = (
            QPushButton(text)
            for text in (
                translate("New…"),
                translate("Import…"),
                translate("Export…"),
                translate("Undo"),
                translate("Discard"),
                "",
            )
        )
        self.save_button.setMinimumWidth(px(100))
        set_role(self.save_button, "primary")
        self.warning_label = Text(role="warning", wrap=True)
        self.new_menu = QMenu(self)
        self.new_button.setMenu(self.new_menu)
        file_buttons, edit_buttons = (
            make_row(self.new_button, self.import_button, self.export_button, gap=6),
            make_row(self.undo_button, self.discard_button, self.save_button, gap=6),
        )
        title_row = make_row(self.title, self.status_label, grow=self.status_label)
        self.setLayout(
            make_column(
                make_row(title_row, file_buttons, edit_buttons, gap=24, grow=title_row), self.warning_label, gap=6
            )
        )
        self.new_menu.aboutToShow.connect(self._list_templates)
        self.undo_button.clicked.connect(draft.undo_edit)
        for changed in (draft.changed, saver.changed, context.changed):
            changed.connect(self.refresh_view)

    def create_from_template(self, name: str | None) -> None:
        """Start a new recipe, as a copy of a template or blank, with the selected device's calibrated channels."""
        recipes = self._context.store.recipes
        try:
            values = dump_recipe(recipes.load_current_recipe(name)) if name else BLANK_RECIPE_VALUES
            values = apply_calibrated_channels(values, self._context.profile)
            self._draft.start_editing(replace_value(values, ("name",), None), recipes.read_text(name) if name else "")
        except StationError as error:
            self._context.show_error(error)
            return
        self.recipe_created.emit()

    def refresh_view(self) -> None:
        draft, judge_changes = self._draft, self._saver.judge_changes
        self.title.setText(draft.name or (translate("New recipe") if draft.state else translate("Recipes")))
        self.status_label.setText(self._format_status() if draft.state else "")
        set_role(self.status_label, "warning" if draft.recipe_errors else "muted")
        if judge_changes.retires_judge:
            self.save_button.setText(translate("Save and retire the judge"))
        elif judge_changes.steps_losing_judge:
            self.save_button.setText(translate("Save without that judge"))
        else:
            self.save_button.setText(translate("Save"))
        recipes = self._context.store.recipes
        differs_from_stored_version = (
            not draft.has_unsaved_changes
            and draft.recipe
            and recipes.list_versions(draft.name)
            and not recipes.find_current_version(draft.recipe)
        )
        self.save_button.setEnabled(
            draft.has_unsaved_changes or bool(differs_from_stored_version) or bool(str(judge_changes))
        )
        self.discard_button.setEnabled(draft.has_unsaved_changes)
        self.undo_button.setEnabled(draft.can_undo)
        self.export_button.setEnabled(draft.state is not None and not draft.has_unsaved_changes)
        self.warning_label.show_text(self._saver.warning)

    def _format_status(self) -> str:
        draft, name, selected_recipe = self._draft, self._draft.name, self._context.recipe
        if draft.recipe_errors:
            return translate("Errors to fix before saving: {count}").format(count=len(draft.recipe_errors))
        if draft.is_new:
            return translate("A new recipe, not saved yet")
        if draft.has_unsaved_changes and selected_recipe and selected_recipe.name != name:
            return translate("Save or discard these changes to edit {name}").format(name=selected_recipe.name)
        versions = self._context.store.recipes.list_versions(name)
        version = translate("Version {number}").format(number=versions[-1]) if versions else translate("Not saved yet")
        return (
            translate("{version}, with unsaved changes").format(version=version)
            if draft.has_unsaved_changes
            else version
        )

    def _list_templates(self) -> None:
        self.new_menu.clear()
        self.new_menu.addAction(translate("Blank recipe"), lambda: self.create_from_template(None))
        for name in self._context.store.recipes.list_names():
            text = translate("Copy of {name}").format(name=name.replace("&", "&&"))
            self.new_menu.addAction(text, partial(self.create_from_template, name))
