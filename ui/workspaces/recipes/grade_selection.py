"""The grade whose limits the recipe editor edits."""

from PySide6.QtCore import QObject, Signal

from station.recipe_editing.limit_values import ORDINARY_LIMITS, list_limit_tables
from station.recipe_editing.recipe_values import Key
from ui.workspaces.recipes.edit_model import RecipeEditModel


class GradeSelection(QObject):
    """The grade whose limits are edited, which the forms and plots of one draft share."""

    changed = Signal()

    def __init__(self, draft: RecipeEditModel) -> None:
        super().__init__(draft)
        self._draft, self._table_key = draft, ORDINARY_LIMITS

    @property
    def table_key(self) -> Key:
        """The key of the selected grade's limits."""
        return self._table_key if self._table_key in list_limit_tables(self._draft.values) else ORDINARY_LIMITS

    def select_grade(self, index: int) -> None:
        self._table_key = list_limit_tables(self._draft.values)[index]
        self.changed.emit()


def get_grade_selection(draft: RecipeEditModel) -> GradeSelection:
    return draft.findChild(GradeSelection) or GradeSelection(draft)
