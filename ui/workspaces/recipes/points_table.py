"""A table of a mask's points, which accepts typed input and pasted spreadsheet cells."""

import math
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from station.domain.check_limits import MAX_LINE_POINTS, NOISE_SENSITIVE
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.widgets.basic import make_column
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.fields import Field, format_number, parse_number

SIDES = ("lower", "upper")
Rows = list[list[Any]]


class PointsTable(Field):
    """One row per frequency, and a trailing empty row for adding a point."""

    def __init__(self, draft: RecipeEditModel, key: str, visible_row_count: int = 6) -> None:
        super().__init__(draft, key, "")
        self.table = _Table(has_upper_default=self.key[-1] in NOISE_SENSITIVE)
        self.table.setHorizontalHeaderLabels([translate("Hz"), translate("Lower limit"), translate("Upper limit")])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(px(28))
        self.table.setFixedHeight(px(36 + 28 * visible_row_count))
        set_role(self.table, "editor")
        self.table.cellChanged.connect(self._on_edited)
        self.setLayout(make_column(self.table, self.error_label, gap=3))

    def refresh_view(self) -> None:
        lines = {side: self.draft.get_value(*self.key, side) or [] for side in SIDES}
        if lines == self._parse_rows() and self.table.rowCount():
            return
        rows: Rows = []
        for column_index, side in enumerate(SIDES, 1):
            unfilled_rows = {row[0]: row for row in rows}
            for hz, limit in lines[side]:
                if (row := unfilled_rows.pop(hz, None)) is None:
                    rows.append(row := [hz, None, None])
                row[column_index] = limit
        with QSignalBlocker(self.table):
            self.table.setRowCount(0)
            self.table.set_cell_texts(
                [[format_number(value) for value in row] for row in _sort_by_frequency(rows)], 0, 0
            )
            self.table.ensure_empty_row()

    def _on_edited(self) -> None:
        with QSignalBlocker(self.table):
            self.table.ensure_empty_row()
        self.draft.set_values({(*self.key, side): points for side, points in self._parse_rows().items()})

    def _parse_rows(self) -> dict[str, Rows]:
        rows = _sort_by_frequency([[parse_number(text) for text in row] for row in self.table.get_cell_texts()])
        return {
            side: [
                [row[0] if row[0] is not None else "", row[column_index]]
                for row in rows
                if row[column_index] is not None
            ]
            for column_index, side in enumerate(SIDES, 1)
        }


class _Table(QTableWidget):
    def __init__(self, *, has_upper_default: bool) -> None:
        """With `has_upper_default`, two pasted columns are the frequency and the upper limit."""
        super().__init__(0, 3)
        self._has_upper_default = has_upper_default

    def get_cell_texts(self) -> list[list[str]]:
        cells = ([self.item(row, column_index) for column_index in range(3)] for row in range(self.rowCount()))
        return [[cell.text() if cell else "" for cell in row] for row in cells]

    def set_cell_texts(self, rows: list[list[str]], first_row: int, first_column: int) -> None:
        self.setRowCount(max(self.rowCount(), first_row + len(rows)))
        for row_index, row in enumerate(rows, first_row):
            for column_index, text in enumerate(row[: 3 - first_column], first_column):
                cell = QTableWidgetItem(text)
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(row_index, column_index, cell)

    def ensure_empty_row(self) -> None:
        if not self.rowCount() or any(self.get_cell_texts()[-1]):
            self.set_cell_texts([["", "", ""]], self.rowCount(), 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        with QSignalBlocker(self):
            if is_paste := event.matches(QKeySequence.StandardKey.Paste):
                self._paste_cells(QGuiApplication.clipboard().text())
            elif is_delete := event.matches(QKeySequence.StandardKey.Delete):
                for cell in self.selectedItems():
                    cell.setText("")
        if is_paste or is_delete:
            self.cellChanged.emit(0, 0)
        else:
            super().keyPressEvent(event)

    def _paste_cells(self, clipboard_text: str) -> None:
        lines = [line.split("\t") for line in clipboard_text.splitlines()]
        rows = [row for row in lines if any(isinstance(parse_number(text), float) for text in row)]
        first_row, first_column = max(self.currentRow(), 0), max(self.currentColumn(), 0)
        column_count = max(map(len, rows), default=0)
        if first_column == 0 and column_count == 2 and self._has_upper_default:
            rows = [[row[0], "", *row[1:]] for row in rows]
        if first_row == first_column == 0 and len(rows) > 1 and column_count > 1:
            self.setRowCount(0)  # a whole mask: remaining rows would be interleaved with its points
        self.set_cell_texts(rows[: 2 * MAX_LINE_POINTS + 1], first_row, first_column)


def _sort_by_frequency(rows: Rows) -> Rows:
    return sorted(rows, key=lambda row: row[0] if isinstance(row[0], int | float) else math.inf)
