"""The row of a sequence's steps, with the actions that add, copy, move, delete and try them."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton

from station.common.errors import StationError
from station.domain.stimuli import Tone, format_max_level
from station.domain.verdict import Verdict
from station.recipe_editing.recipe_values import Values, get_value
from station.recipe_editing.step_values import (
    copy_step,
    get_stimulus_settings,
    insert_step,
    make_step,
    move_step,
    remove_step,
    split_recipe_key,
)
from ui.core import theme
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.session.context import WindowContext
from ui.widgets.basic import Card, Text, make_column, make_row
from ui.widgets.forms import create_button
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.trial_runner import TrialRunner

STEP_WIDTH, STEP_HEIGHT = 172, 50


class StepBar(Card):
    """Hidden for a one-step recipe, which shows only `first_add_button`."""

    step_added = Signal()

    def __init__(self, context: WindowContext, draft: RecipeEditModel, trials: TrialRunner) -> None:
        super().__init__()
        self._context, self._draft, self._trials = context, draft, trials
        self.step_list = step_list = QListWidget()
        set_role(step_list, "editor")
        step_list.setAccessibleName(translate("Steps"))
        step_list.setFlow(QListWidget.Flow.LeftToRight)
        step_list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        step_list.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        step_list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        step_list.setFixedHeight(px(STEP_HEIGHT + 10))
        self.add_menu = QMenu(self)
        self.add_menu.addAction(translate("Sweep"), lambda: self._add_step(make_step(draft.recipe_values, "sweep")))
        self.add_menu.addAction(translate("Tone"), lambda: self._add_step(make_step(draft.recipe_values, "tone")))
        self.add_menu.addAction(
            translate("Copy of this step"), lambda: self._add_step(copy_step(draft.recipe_values, draft.step_index))
        )
        self.add_button, self.first_add_button = (
            QPushButton(translate("Add step…")),
            QPushButton(translate("Add step…")),
        )
        for button in (self.add_button, self.first_add_button):
            button.setMenu(self.add_menu)
        self.earlier_button = _create_arrow_button("←", translate("Move the step earlier"), lambda: self._move_by(-1))
        self.later_button = _create_arrow_button("→", translate("Move the step later"), lambda: self._move_by(1))
        self.delete_button = create_button(translate("Delete step"), self._delete_step)
        self.try_button = create_button(translate("Try all steps"), trials.start_sequence)
        self.summary_label = Text(wrap=True)
        self.summary_label.setContentsMargins(px(4), 0, 0, 0)
        buttons = (self.add_button, self.earlier_button, self.later_button, self.delete_button, self.try_button)
        self.duration_label = Text(role="muted")
        self.duration_label.setContentsMargins(px(6), 0, px(6), 0)
        row = make_row(step_list, self.duration_label, *buttons, gap=6, grow=step_list)
        self.set_content(make_column(row, self.summary_label, gap=2), margin=5)
        step_list.currentRowChanged.connect(draft.select_step)
        step_list.model().rowsMoved.connect(self._on_dropped)
        for changed in (draft.changed, trials.changed):
            changed.connect(self.refresh_view)

    def refresh_view(self) -> None:
        draft, trials, steps = self._draft, self._trials, self._draft.steps
        is_sequence = "steps" in draft.recipe_values
        self.setVisible(is_sequence)
        self.first_add_button.setVisible(not is_sequence)
        if not is_sequence:
            return
        invalid_indices = {split_recipe_key(key)[0] for key in draft.recipe_errors}
        with QSignalBlocker(self.step_list):
            while self.step_list.count() > len(steps):
                self.step_list.takeItem(len(steps))
            for index, step in enumerate(steps):
                item = self.step_list.item(index) or QListWidgetItem(self.step_list)
                mark, colour = ("!", theme.WARNING) if index in invalid_indices else self._get_trial_mark(index)
                item.setText(
                    f"{index + 1}. {mark} {step.get('name', '')}".replace("  ", " ", 1) + f"\n{_summarise(step)}"
                )
                item.setForeground(QColor(colour))
                item.setSizeHint(QSize(px(STEP_WIDTH), px(STEP_HEIGHT)))
            self.step_list.setCurrentRow(draft.step_index)
        self.earlier_button.setEnabled(draft.step_index > 0)
        self.later_button.setEnabled(draft.step_index < len(steps) - 1)
        self.delete_button.setEnabled(len(steps) > 1)
        self.try_button.setEnabled(trials.sequence is not None and not trials.is_running)
        self.duration_label.show_text(
            translate("{seconds:.2f} s in total").format(seconds=trials.sequence.duration_s) if trials.sequence else ""
        )
        text, is_warning = self._format_summary()
        self.summary_label.show_text(text)
        set_role(self.summary_label, "warning" if is_warning else "muted")

    def _get_trial_mark(self, index: int) -> tuple[str, str]:
        if (decision := self._trials.sequence_decision) is None:
            return "", theme.TEXT
        if index >= len(decision.steps):
            return "–", theme.MUTED
        marks = {Verdict.PASS: ("✓", theme.GOOD), Verdict.FAIL: ("✗", theme.BAD), Verdict.RETEST: ("?", theme.WARNING)}
        return marks.get(decision.steps[index].decision.verdict, ("", theme.TEXT))

    def _format_summary(self) -> tuple[str, bool]:
        if error_text := self._draft.recipe_errors.get(("steps",)):
            text = translate(error_text)
            return translate("{problem}.").format(problem=text[:1].upper() + text[1:]), True
        if (decision := self._trials.sequence_decision) is None:
            return "", False
        if decision.verdict is Verdict.PASS:
            text = translate("The unit passed every step.")
            grade_text = translate("Grade {grade}").format(grade=decision.grade)
            return f"{text} {grade_text}" if decision.grade else text, False
        if decision.verdict is Verdict.UNJUDGED:
            return translate("No step failed. A step that has no judge yet cannot pass."), False
        sentences = [translate(t"{reason.text:t}.") for reason in decision.reasons[:1]]
        if decision.skipped_steps:
            sentences.append(translate("Not played: {names}.").format(names=", ".join(decision.skipped_steps)))
        return " ".join(sentences), True

    def _add_step(self, step: Values) -> None:
        step_index = self._draft.step_index + 1
        try:
            self._draft.set_recipe_values(insert_step(self._draft.recipe_values, step_index, step), step_index)
        except StationError as error:
            self._context.show_error(error)
            return
        self.step_added.emit()

    def _delete_step(self) -> None:
        draft = self._draft
        draft.set_recipe_values(remove_step(draft.recipe_values, draft.step_index), draft.step_index)

    def _move_by(self, offset: int) -> None:
        self._move_step(self._draft.step_index, self._draft.step_index + offset)

    def _move_step(self, step_index: int, new_index: int) -> None:
        self._draft.set_recipe_values(move_step(self._draft.recipe_values, step_index, new_index), new_index)

    def _on_dropped(self, _: QModelIndex, first: int, last: int, parent: QModelIndex, destination: int) -> None:
        """`destination` counts the rows before the move. The list must not change until the drop has finished."""
        QTimer.singleShot(0, self, lambda: self._move_step(first, destination - (destination > first)))


def _create_arrow_button(arrow: str, description: str, action: Callable[[], None]) -> QPushButton:
    button = create_button(arrow, action, "narrow")
    button.setFixedWidth(px(36))
    button.setToolTip(description)
    button.setAccessibleName(description)
    return button


def _summarise(step: Values) -> str:
    if (stimulus := get_stimulus_settings(step)) is None:
        return translate("Tone") if get_value(step, ("tone",)) is not None else translate("Sweep")
    hz = [stimulus.frequency_hz] if isinstance(stimulus, Tone) else [stimulus.start_hz, stimulus.stop_hz]
    return f"{'–'.join(f'{value:g}' for value in hz)} Hz, {format_max_level(stimulus, digit_count=3)}"
