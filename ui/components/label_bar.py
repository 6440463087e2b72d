"""The buttons with which an appraiser labels a take."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from station.domain.verdict import DEFECT_KINDS, Label, Verdict
from station.store.record import StoredTake
from ui.core.language.messages import translate
from ui.session.context import WindowContext
from ui.widgets.basic import Text, make_row
from ui.widgets.choice import Choice
from ui.widgets.key_button import KeyButton
from ui.widgets.status_icons import get_defect_name

LabelWriter = Callable[[StoredTake, Label | None, str | None], None]


class LabelBar(QWidget):
    """Shows the stored label, never a pending one. A click on the checked button removes the label."""

    def __init__(self, context: WindowContext, write: LabelWriter | None = None) -> None:
        super().__init__()
        self._write_label: LabelWriter = write or context.label_take
        self._context = context
        self._record: StoredTake | None = None
        self._defect_type: str | None = None  # the last requested type, so that rapid key presses keep advancing
        self.good_button = KeyButton(translate("Good"), "F1", "good")
        self.bad_button = KeyButton(translate("Bad"), "F2", "bad")
        self.defect_choice = Choice(translate("Defect type (F3)"), 12)
        self.setLayout(
            make_row(Text(translate("Label"), "muted"), self.good_button, self.bad_button, self.defect_choice, gap=8)
        )
        for button, label in ((self.good_button, Label.GOOD), (self.bad_button, Label.BAD)):
            button.setCheckable(True)
            button.clicked.connect(lambda checked, label=label: self.apply_label(label if checked else None))
        self.defect_choice.selected.connect(self.set_defect_type)
        context.labelled.connect(self._update_record)
        self.show_take(None)

    def show_take(self, record: StoredTake | None) -> None:
        self._record, self._defect_type = record, record.labelled_defect if record else None
        self._show_label()

    def apply_label(self, label: Label | None) -> None:
        if self._record is None:
            self._context.notice_posted.emit(translate("Test a unit, or click one in the list, and then label it."))
        elif self._record.decision.verdict is Verdict.RETEST:
            self._context.notice_posted.emit(
                translate("This measurement is invalid. Retest the unit, and label the new measurement.")
            )
        else:
            self._defect_type = self._defect_type if label is Label.BAD else None
            self._write_label(self._record, label, self._defect_type)
        self._show_label()

    def select_next_defect(self) -> None:
        defect_types = [None, *DEFECT_KINDS]
        current_index = defect_types.index(self._defect_type) if self._defect_type in defect_types else 0
        self.set_defect_type(defect_types[(current_index + 1) % len(defect_types)])

    def set_defect_type(self, defect_type: str | None) -> None:
        self._defect_type = defect_type or None
        self.apply_label(Label.BAD)

    def _update_record(self, record: StoredTake) -> None:
        if self._record and self._record.id == record.id:
            self._record = record
            self._show_label()

    def _show_label(self) -> None:
        record = self._record
        self.setEnabled(record is not None and record.decision.verdict is not Verdict.RETEST)
        label, defect_type = (record.label, record.labelled_defect) if record else (None, None)
        self.good_button.setChecked(label is Label.GOOD)
        self.bad_button.setChecked(label is Label.BAD)
        defect_types = dict.fromkeys(filter(None, [*DEFECT_KINDS, defect_type]))
        self.defect_choice.set_options(
            [*((name, get_defect_name(name)) for name in defect_types), ("", translate("Unknown"))], defect_type
        )
