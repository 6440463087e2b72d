"""The dialog for editing the plant's shifts."""

from collections.abc import Sequence
from datetime import time
from functools import partial

from PySide6.QtCore import QTime, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QTimeEdit, QVBoxLayout, QWidget

from station.common.errors import StationError
from station.domain.shifts import MAX_SHIFT_NAME_LENGTH, Shift
from station.reporting.shift_settings import save_shifts, validate_shifts
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.widgets.basic import STRETCH, Text, make_column, make_row
from ui.workspaces.quality.view_model import QualityViewModel

MIN_DIALOG_WIDTH = 520


class ShiftRow(QWidget):
    def __init__(self, name: str, start: time, end: time) -> None:
        super().__init__()
        self._stored_name = name
        self.name = QLineEdit(translate(name), placeholderText=translate("Shift name"), maxLength=MAX_SHIFT_NAME_LENGTH)
        self.start, self.end = (QTimeEdit(QTime(item.hour, item.minute)) for item in (start, end))
        for field, title in ((self.start, translate("Starts at")), (self.end, translate("Ends at"))):
            field.setDisplayFormat("HH:mm")
            field.setButtonSymbols(QTimeEdit.ButtonSymbols.NoButtons)
            field.setAccessibleName(title)
        self.remove_button = QPushButton(translate("Remove"), autoDefault=False)
        self.setLayout(make_row(self.name, self.start, Text("–"), self.end, self.remove_button, gap=8, grow=self.name))

    @property
    def entry(self) -> tuple[str, time, time]:
        """The (name, start, end). An unedited name is returned untranslated, as scripts pass it to `report --shift`."""
        name = self.name.text().strip()
        start, end = (time(field.time().hour(), field.time().minute()) for field in (self.start, self.end))
        return self._stored_name if name == translate(self._stored_name) else name, start, end


class ShiftsDialog(QDialog):
    saved = Signal(list)

    def __init__(self, parent: QWidget, view_model: QualityViewModel, shifts: Sequence[Shift]) -> None:
        super().__init__(parent)
        self._view_model = view_model
        self.setWindowTitle(translate("Shifts"))
        self.rows: list[ShiftRow] = []
        self._rows_layout, self.error_label = QVBoxLayout(), Text(role="warning", wrap=True)
        self.add_button = QPushButton(translate("Add a shift"), autoDefault=False)
        self.save_button = QPushButton(translate("Save"), default=True)
        cancel_button = QPushButton(translate("Cancel"), autoDefault=False)
        set_role(self.save_button, "primary")
        description = translate(
            "A shift may cross midnight, and belongs to its start date. Changes also apply to past units."
        )
        buttons = make_row(self.add_button, STRETCH, cancel_button, self.save_button, gap=8)
        layout = make_column(
            Text(description, "muted", wrap=True), self._rows_layout, self.error_label, STRETCH, buttons, gap=10
        )
        layout.setContentsMargins(*[px(16)] * 4)
        self.setLayout(layout)
        self.setMinimumWidth(px(MIN_DIALOG_WIDTH))
        for shift in shifts:
            self._add_row(shift.name, shift.start, shift.end)
        self.add_button.clicked.connect(self._add_empty_row)
        self.save_button.clicked.connect(self._on_save_clicked)
        self.saved.connect(self.accept)
        cancel_button.clicked.connect(self.reject)

    def _add_row(self, name: str, start: time, end: time) -> None:
        self.rows.append(shift_row := ShiftRow(name, start, end))
        self._rows_layout.addWidget(shift_row)
        shift_row.remove_button.clicked.connect(partial(self._remove_row, shift_row))

    def _add_empty_row(self) -> None:
        """Add a row that spans the gap between the last shift and the first."""
        start, end = (self.rows[-1].entry[2], self.rows[0].entry[1]) if self.rows else (time(6), time(14))
        self._add_row("", start, end)
        self.rows[-1].name.setFocus()

    def _remove_row(self, shift_row: ShiftRow) -> None:
        self.rows.remove(shift_row)
        shift_row.deleteLater()

    def _on_save_clicked(self) -> None:
        def write_shifts() -> list[Shift]:
            save_shifts(store, shifts := validate_shifts(entries))
            return shifts

        store, entries = self._view_model.store, [item.entry for item in self.rows]
        self.setEnabled(False)
        self._view_model.worker.submit_job(write_shifts, self.saved.emit, self._show_error)

    def _show_error(self, error: StationError) -> None:
        self.setEnabled(True)
        self.error_label.setText(translate(str(error)))
