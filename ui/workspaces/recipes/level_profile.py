"""The editor of a sweep's level profile."""

import math
from typing import Any

from PySide6.QtWidgets import QWidget

from station.domain.stimuli import Sweep
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.widgets.basic import STRETCH, Text, make_column, make_row
from ui.widgets.forms import create_button
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.fields import Field, FieldGroup, Switch, format_number, make_number_edit, parse_number
from ui.workspaces.recipes.form import make_note

PROFILE_KEY = "sweep.level_profile"
EMPTY_POINT = ["", ""]


def build_profile_group(draft: RecipeEditModel) -> FieldGroup:
    def make_flat_profile() -> list[list[float]]:
        sweep = draft.stimulus
        return [[sweep.min_hz, 0], [sweep.max_hz, 0]] if sweep else []

    return FieldGroup(
        Switch(draft, PROFILE_KEY, translate("Level profile"), make_flat_profile, None), ProfileField(draft)
    )


def _format_level(sweep: Sweep, offset_db: float) -> str:
    if sweep.level_dbfs is None:
        return f"{sweep.nominal_level * 10 ** (offset_db / 20):.3g} V"
    return f"{sweep.level_dbfs + offset_db:.3g} dB FS"


def _describe_max_level(sweep: Sweep) -> str:
    if sweep.max_dbfs is None:
        text = translate("Offsets are relative to the level. The highest voltage is {volts:.3g} V RMS.")
        return text.format(volts=sweep.max_vrms)
    text = translate("Offsets are relative to the level. The highest level is {dbfs:.3g} dB FS.")
    return text.format(dbfs=sweep.max_dbfs)


class _PointRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.edits = (make_number_edit(translate("Frequency"), "", 84), make_number_edit(translate("Offset"), "", 64))
        self.level_label = Text(role="muted")
        self.remove_button = create_button("×", lambda: self.show_point(EMPTY_POINT), "narrow")
        self.remove_button.setFixedWidth(px(30))
        self.remove_button.setAccessibleName(translate("Remove the point"))
        hz_items, db_items = ((edit, Text(unit, "muted")) for edit, unit in zip(self.edits, ("Hz", "dB"), strict=True))
        self.setLayout(make_row(*hz_items, *db_items, STRETCH, self.level_label, self.remove_button, gap=6))

    @property
    def point(self) -> list[Any]:
        """An empty cell is "", which validation rejects."""
        return ["" if (value := parse_number(edit.text())) is None else value for edit in self.edits]

    def show_point(self, point: list[Any]) -> None:
        for edit, value in zip(self.edits, point, strict=True):
            edit.setText(format_number(value))


class ProfileField(Field):
    """One row per point, and a trailing empty row for adding a point."""

    def __init__(self, draft: RecipeEditModel) -> None:
        super().__init__(draft, PROFILE_KEY, "")
        self.rows: list[_PointRow] = []
        self._row_layout = make_column(gap=4)
        self.maximum_label = make_note()
        self.setLayout(make_column(self._row_layout, self.error_label, self.maximum_label, gap=4))

    def refresh_view(self) -> None:
        points = self.draft.get_value(*self.key) or []
        if points != self._parse_rows():
            self._set_row_count(len(points))
            for row, point in zip(self.rows, points, strict=True):
                row.show_point(point)
        if not self.rows or self.rows[-1].point != EMPTY_POINT:
            self._set_row_count(len(self.rows) + 1)
        sweep = self.draft.stimulus if isinstance(self.draft.stimulus, Sweep) else None
        for row in self.rows:
            is_filled = row.point != EMPTY_POINT
            row.level_label.setText(_format_level(sweep, row.point[1]) if sweep and is_filled else "")
            row.remove_button.setEnabled(is_filled)
        self.maximum_label.show_text(_describe_max_level(sweep) if sweep else "")

    def _set_row_count(self, row_count: int) -> None:
        while len(self.rows) > row_count:
            row = self.rows.pop()
            row.hide()
            row.deleteLater()
        while len(self.rows) < row_count:
            self.rows.append(row := _PointRow())
            self._row_layout.addWidget(row)
            row.remove_button.clicked.connect(self._remove_empty_rows)
            for edit in row.edits:
                edit.textEdited.connect(self._store_points)

    def _parse_rows(self) -> list[list[Any]]:
        points = [row.point for row in self.rows if row.point != EMPTY_POINT]
        return sorted(points, key=lambda point: point[0] if isinstance(point[0], float) else math.inf)

    def _store_points(self) -> None:
        self.draft.set_values({self.key: self._parse_rows()}, is_typing=True)

    def _remove_empty_rows(self) -> None:
        points = self._parse_rows()
        self._set_row_count(0)
        self.draft.set_values({self.key: points})
        self.refresh_view()
