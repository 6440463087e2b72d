"""Form fields. Each edits one key of the draft, and shows its label and validation error."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QLineEdit, QWidget

from station.recipe_editing.recipe_values import Key
from ui.core.language.input_method import normalise_full_width
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.widgets.basic import STRETCH, Item, Text, make_column, make_row
from ui.widgets.choice import Choice
from ui.workspaces.recipes.edit_model import RecipeEditModel

AMBIGUOUS_COMMA_PATTERN = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def parse_number(text: str) -> float | str | None:
    """Parse `text`, accepting forms such as 0,5 and 8k.

    Invalid or ambiguous text is returned as text, for validation to reject.
    """
    normalised_text = normalise_full_width(text).strip().replace("−", "-")
    if not normalised_text or AMBIGUOUS_COMMA_PATTERN.fullmatch(normalised_text):
        return normalised_text or None
    try:
        number = float(re.sub(r"\s*[kK]$", "e3", normalised_text.replace(",", ".")))
    except ValueError:
        return normalised_text
    return number if math.isfinite(number) else normalised_text


def format_number(value: Any) -> str:
    return f"{value:.10g}" if isinstance(value, int | float) else str(value or "")


class Field(QWidget):
    def __init__(self, draft: RecipeEditModel, key: str, label: str) -> None:
        super().__init__()
        self.draft, self.label = draft, label
        self.key: Key = tuple(key.split("."))
        self.error_label = Text(role="warning", wrap=True)
        self.error_label.hide()

    def refresh_view(self) -> None:
        """Show the draft's value."""


class TextField(Field):
    def __init__(self, draft: RecipeEditModel, key: str, label: str, placeholder: str = "") -> None:
        super().__init__(draft, key, label)
        self.edit = QLineEdit(placeholderText=placeholder, maxLength=2000)
        self.edit.setAccessibleName(label)
        self.edit.textEdited.connect(lambda text: draft.set_values({self.key: self.parse_text(text)}, is_typing=True))
        caption = Text(label)
        caption.setMinimumWidth(px(80))
        self.setLayout(make_column(make_row(caption, self.edit, grow=self.edit), self.error_label, gap=3))

    def refresh_view(self) -> None:
        if self.parse_text(self.edit.text()) != (value := self.draft.get_value(*self.key)):
            self.edit.setText(self.format_value(value))
            self.edit.setCursorPosition(0)

    def parse_text(self, text: str) -> Any:
        return text or None

    def format_value(self, value: Any) -> str:
        return str(value or "")


class NumberListField(TextField):
    """A list of numbers.

    If spaces or semicolons separate them, a comma is a decimal separator; otherwise commas separate them.
    """

    def parse_text(self, text: str) -> list[float | str | None]:
        tokens = re.split(r"[;；，\s]+", text.strip()) if re.search(r"[;；，\s]", text.strip()) else text.split(",")
        return [parse_number(token.strip(",")) for token in tokens if token.strip(", ")]

    def format_value(self, value: list[float | str] | None) -> str:
        return ", ".join(map(format_number, value or ()))


class NumberField(Field):
    def __init__(
        self, draft: RecipeEditModel, key: str, label: str, unit: str = "", placeholder: str = "", scale: float = 1
    ) -> None:
        """`placeholder` is shown when there is no value. The displayed number is `scale` times the recipe's."""
        super().__init__(draft, key, label)
        self._scale = scale
        self.edit, row = make_number_row(label, unit, placeholder)
        self.edit.textEdited.connect(lambda _: draft.set_values({self.key: self._parse_input()}, is_typing=True))
        self.setLayout(make_column(row, self.error_label, gap=3))

    def refresh_view(self) -> None:
        if self._parse_input() != (value := self.draft.get_value(*self.key)):
            self.edit.setText(format_number(value * self._scale if isinstance(value, int | float) else value))

    def _parse_input(self) -> float | str | None:
        value = parse_number(self.edit.text())
        return float(f"{value / self._scale:.12g}") if isinstance(value, float) else value


class Switch(Field):
    """A check box. Checked, the key has its previous value or else `on_value`; unchecked, it has `off_value`.

    A callable `on_value` is called to get the value.
    """

    def __init__(
        self, draft: RecipeEditModel, key: str, label: str, on_value: Any = True, off_value: Any = False
    ) -> None:
        super().__init__(draft, key, label)
        self._on_value, self._off_value = on_value, off_value
        self._previous_values: dict[tuple[str, str], Any] = {}  # by recipe name and step name
        self.check_box = QCheckBox(label)
        self.check_box.clicked.connect(self._on_toggled)
        self.row = make_row(self.check_box, grow=self.check_box)
        self.setLayout(make_column(self.row, self.error_label, gap=3))

    def refresh_view(self) -> None:
        self.check_box.setChecked(self.draft.get_value(*self.key) not in (None, self._off_value))

    def _on_toggled(self, checked: bool) -> None:
        name = (self.draft.name, self.draft.step_name)
        if checked:
            on_value = self._on_value() if callable(self._on_value) else self._on_value
            self.draft.set_values({self.key: self._previous_values.get(name, on_value)})
        else:
            self._previous_values[name] = self.draft.get_value(*self.key)
            self.draft.set_values({self.key: self._off_value})


class JudgeSwitch(Switch):
    """On unless the step has `judge.enabled = false`."""

    def __init__(self, draft: RecipeEditModel) -> None:
        super().__init__(draft, "judge.enabled", translate("Use a judge in this step"))

    def refresh_view(self) -> None:
        self.check_box.setChecked(self.draft.get_value(*self.key) is not False)

    def _on_toggled(self, checked: bool) -> None:
        self.draft.set_values({self.key: None if checked else False})


class ChoiceField(Field):
    def __init__(self, draft: RecipeEditModel, key: str, label: str, texts_by_value: Mapping[str, str]) -> None:
        """The value "" removes the key."""
        super().__init__(draft, key, label)
        self.choice = Choice(label)
        self.choice.set_options(texts_by_value.items(), "")
        self.choice.selected.connect(self.apply_choice)
        self.setLayout(make_column(make_row(Text(label), self.choice, grow=self.choice), self.error_label, gap=3))

    def apply_choice(self, value: str) -> None:
        self.draft.set_values({self.key: value or None})

    def refresh_view(self) -> None:
        self.choice.select_value(self.draft.get_value(*self.key) or "")


class ConditionalGroup(QWidget):
    """Fields that are visible only while `is_applicable` returns True."""

    def __init__(self, draft: RecipeEditModel, is_applicable: Callable[[], bool], *items: Item) -> None:
        super().__init__()
        self._is_applicable = is_applicable
        self.setLayout(make_column(*items, gap=8))
        draft.changed.connect(self._update_visibility)
        if not is_applicable():
            self.hide()

    def _update_visibility(self) -> None:
        self.setVisible(self._is_applicable())


class FieldGroup(QWidget):
    """Fields that are visible only while a switch is on."""

    def __init__(self, switch: Switch, *items: Item) -> None:
        super().__init__()
        self.switch, self._body = switch, QWidget()
        self._body.setLayout(make_column(*items, gap=6))
        self._body.setContentsMargins(0, 0, 0, px(6))
        self.setLayout(make_column(switch, self._body, STRETCH, gap=6))
        switch.check_box.toggled.connect(self._body.setVisible)
        self._body.hide()


def make_number_edit(name: str, placeholder: str, width: int) -> QLineEdit:
    edit = QLineEdit(placeholderText=placeholder, alignment=Qt.AlignmentFlag.AlignRight, maxLength=30)
    edit.setAccessibleName(name)
    edit.setFixedWidth(px(width))
    return edit


def make_number_row(label: str, unit: str = "", placeholder: str = "") -> tuple[QLineEdit, QBoxLayout]:
    """Return a number editor, and the row that contains its label, the editor and its unit."""
    edit, caption, unit_label = make_number_edit(label, placeholder, 84), Text(label, wrap=True), Text(unit, "muted")
    unit_label.setFixedWidth(px(46))
    return edit, make_row(caption, edit, unit_label, gap=6, grow=caption)
