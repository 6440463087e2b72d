"""A form of limits that edits one grade at a time, and the fields that name and select the grades."""

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from station.domain.check_limits import UNGRADED
from station.recipe_editing.limit_values import ORDINARY_LIMITS, list_limit_tables, move_grade_limits
from ui.core.language.input_method import normalise_full_width
from ui.core.language.messages import translate
from ui.widgets.basic import Item, Text, make_row
from ui.workspaces.recipes.band_selector import BandSelector
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.fields import FieldGroup, TextField
from ui.workspaces.recipes.form import Form
from ui.workspaces.recipes.grade_selection import get_grade_selection


class LimitForm(Form):
    """Redirects the fields' keys from the ordinary limits to those of the selected grade."""

    def __init__(self, draft: RecipeEditModel, *items: Item, curves: Sequence[str]) -> None:
        selector_row, grade_selector = QWidget(), QComboBox()
        grade_selector.setAccessibleName(translate("Limits of"))
        selector_row.setLayout(make_row(Text(translate("Limits of")), grade_selector, grow=grade_selector))
        super().__init__(draft, selector_row, *items, GradeNamesField(draft), curves=curves)
        self.grade_selector, self._selector_row = grade_selector, selector_row
        self._selection, self._table_key = get_grade_selection(draft), ORDINARY_LIMITS
        grade_selector.activated.connect(self._selection.select_grade)
        self._selection.changed.connect(self.refresh_view)

    def refresh_view(self) -> None:
        table_key, grades = self._selection.table_key, self.draft.get_value("grades") or []
        if table_key != self._table_key:
            for field in self.fields:
                if field.key[0] == "checks":
                    field.key = (*table_key, *field.key[len(self._table_key) :])
            for group in self.findChildren(FieldGroup):
                if group.switch.key[-1] in UNGRADED:
                    group.setVisible(table_key == ORDINARY_LIMITS)
            self._table_key = table_key
        texts = [translate("Grade {grade}").format(grade=grade) for grade in grades[:-1]]
        texts += [translate("Grade {grade} (pass or fail)").format(grade=grade) for grade in grades[-1:]]
        self.grade_selector.clear()
        self.grade_selector.addItems(texts)
        self.grade_selector.setCurrentIndex(list_limit_tables(self.draft.values).index(table_key))
        self._selector_row.setVisible(len(grades) > 1)
        for band_selector in self.findChildren(BandSelector):
            band_selector.redirect_fields()
        super().refresh_view()


class GradeNamesField(TextField):
    def __init__(self, draft: RecipeEditModel) -> None:
        self._previous_names: list[str] | None = None  # before the edit in progress
        super().__init__(draft, "grades", translate("Grades"), translate("none, or the best first: A, B"))
        self.edit.editingFinished.connect(self._move_limits)

    def refresh_view(self) -> None:
        super().refresh_view()
        if not self.edit.isModified():
            self._previous_names = self.draft.get_value("grades")

    def parse_text(self, text: str) -> list[str] | None:
        return re.findall(r"[^,;、\s]+", normalise_full_width(text)) or None

    def format_value(self, value: list[str] | None) -> str:
        return ", ".join(value or ())

    def _move_limits(self) -> None:
        if self.edit.isModified() and self.key not in self.draft.errors:
            self.edit.setModified(False)
            values = move_grade_limits(self.draft.recipe_values, self._previous_names or ())
            self.draft.set_recipe_values(values, self.draft.step_index)
            self.refresh_view()
