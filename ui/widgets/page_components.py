"""Widgets and helper functions that pages are built from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QLayout, QPushButton, QWidget

from station.common.keys import from_dict
from station.judge.core.evaluation import Rate
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.widgets.basic import STRETCH, Text, make_column, make_row

MAX_DISPLAYED_NOTES = 2


def create_tall_button(text: str, role: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setMinimumHeight(px(38))
    set_role(widget, role)
    return widget


def wrap_layout(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def bind_shortcuts(page: QWidget, actions: Mapping[str, Callable[[], object]], *, auto_repeat: bool = False) -> None:
    """Bind each key sequence to its action. The shortcuts work whenever `page` is visible, regardless of focus."""
    for key, action in actions.items():
        shortcut = QShortcut(QKeySequence(key), page)
        shortcut.setAutoRepeat(auto_repeat)
        shortcut.activated.connect(action)


def open_file_dialog(
    page: QWidget,
    title: str,
    initial_directory: str,
    mode: QFileDialog.FileMode,
    on_selected: Callable[[list[str]], object],
    *name_filters: str,
) -> QFileDialog:
    """Open and return a non-blocking file dialog. The mode AnyFile makes it a save dialog."""
    dialog = QFileDialog(page, title, initial_directory)
    dialog.setFileMode(mode)
    if mode is QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if name_filters:
        dialog.setNameFilters([*name_filters, translate("All files (*)")])
    dialog.filesSelected.connect(on_selected)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    return dialog


def format_notes(notes: Sequence[str]) -> str:
    """Return the first MAX_DISPLAYED_NOTES notes, translated, and the count of the rest."""
    lines = [translate(note) for note in notes[:MAX_DISPLAYED_NOTES]]
    if len(notes) > MAX_DISPLAYED_NOTES:
        lines.append(translate("And {count} more.").format(count=len(notes) - MAX_DISPLAYED_NOTES))
    return "\n".join(lines)


def format_percent(fraction: float) -> str:
    return f"{100 * fraction:.3g}%" if fraction >= 0.01 else f"{100 * fraction:.2g}%"


class RateDisplay(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.value_label, self.count_label, self.interval_label = Text(role="figure"), Text(), Text(role="muted")
        self.count_label.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(
            make_column(
                Text(title, "heading"),
                make_row(self.value_label, self.count_label, STRETCH),
                self.interval_label,
                gap=0,
            )
        )

    def show_rate(self, rate: Rate | None) -> None:
        self.value_label.setText(format_percent(rate.estimate) if rate else "–")
        self.count_label.setText(translate("{count} of {of}").format(count=rate.count, of=rate.total) if rate else "")
        interval_template = translate("95% CI {low} to {high}")
        self.interval_label.setText(
            interval_template.format(low=format_percent(rate.lower), high=format_percent(rate.upper))
            if rate
            else translate("No labelled units")
        )


class JudgeSummary(QWidget):
    """A judge's cross-validation results."""

    def __init__(self) -> None:
        super().__init__()
        self.false_alarms, self.misses = (
            RateDisplay(translate("False alarm rate")),
            RateDisplay(translate("Miss rate (escapes)")),
        )
        self.details_label = Text(role="muted", wrap=True)
        self.setLayout(make_column(make_row(self.false_alarms, self.misses), self.details_label, gap=8))

    def show_summary(self, summary: Mapping[str, Any]) -> None:
        for display, key in ((self.false_alarms, "false_alarms"), (self.misses, "misses")):
            display.show_rate(from_dict(Rate, summary[key]) if summary.get(key) else None)
        lines = list(summary["text"])
        for index in reversed([index for index, line in enumerate(lines) if line.endswith(":")]):
            del lines[index + 1 : index + 3]  # the two rates under a heading, which the RateDisplays show
        self.details_label.setText(
            " ".join(
                translate("{text}.").format(text=translate(line)[:-1]) if line.endswith(":") else translate(line)
                for line in lines
            )
        )
