"""The page for reviewing and labelling units by keyboard."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent

from station.common.errors import StationError
from station.domain.verdict import DEFECT_KINDS, Label
from station.store.journal import Event
from station.store.record import StoredTake
from station.store.takes import TakeFilter
from station.training.review_queue import ReviewEntry, ReviewQueue, build_review_queue
from ui.components.label_bar import LabelBar
from ui.components.listen_bar import ListenBar
from ui.components.unit_view import UnitView
from ui.core.language.messages import translate
from ui.widgets.basic import STRETCH, Card, make_column, make_hint, make_row
from ui.widgets.page_components import bind_shortcuts
from ui.widgets.status_icons import get_defect_name
from ui.workspaces.engineer.queue_list import ALL_TAKES, EXTERNAL, LABELLED, ReviewQueueList
from ui.workspaces.engineer.view_model import MAX_LIST_ROWS, EngineerPage, EngineerViewModel

PAGE_STEP_ROWS = 10


class ReviewPage(EngineerPage):
    """Lists units for review.

    No shortcut is a plain letter or digit, so an accidental barcode scan cannot label a unit.
    """

    external_list_closed = Signal()

    def __init__(self, view_model: EngineerViewModel) -> None:
        super().__init__(view_model)
        self.current_take: StoredTake | None = None
        self.queue_list, self.placeholder = ReviewQueueList(), make_hint()
        self.label_bar = LabelBar(view_model.context, view_model.save_label)
        self.listen_bar = ListenBar(view_model.context, with_reference=True)
        shortcut_hints = (
            f"Ctrl+{number}  {get_defect_name(defect_type)}" for number, defect_type in enumerate(DEFECT_KINDS, 1)
        )
        self.label_bar.defect_choice.setToolTip("\n".join(shortcut_hints))
        self._content_stack = self.create_stack(Card(make_column(self.placeholder)))
        content_layout = make_row(self.queue_list, self._content_stack, grow=self._content_stack)
        self.setLayout(
            make_column(content_layout, make_row(self.label_bar, STRETCH, self.listen_bar), grow=content_layout)
        )
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.queue_list.entry_selected.connect(self._open_entry)
        self.queue_list.end_reached.connect(self._on_list_end_reached)
        self.queue_list.filter_changed.connect(self.refresh_view)
        self.queue_list.search_field.returnPressed.connect(self.setFocus)
        view_model.context.labelled.connect(self._on_take_labelled)
        for button, label in ((self.label_bar.good_button, Label.GOOD), (self.label_bar.bad_button, Label.BAD)):
            button.clicked.disconnect()  # clicking the checked button confirms the label, like its shortcut
            button.clicked.connect(lambda *_, label=label: self._apply_label(label))
        self._bind_shortcuts()

    @cached_property
    def unit_view(self) -> UnitView:
        """The unit view, created on first use because its plots are slow to build."""
        self._content_stack.addWidget(view := UnitView(self.view_model.context, self.listen_bar))
        return view

    def _bind_shortcuts(self) -> None:
        row_steps = {"Up": -1, "Down": 1, "PgUp": -PAGE_STEP_ROWS, "PgDown": PAGE_STEP_ROWS}
        bind_shortcuts(
            self,
            {key: partial(self.queue_list.row_list.move_selection, row_step) for key, row_step in row_steps.items()},
            auto_repeat=True,
        )
        shortcuts: dict[str, Callable[[], object]] = {
            **{
                f"Ctrl+{number}": partial(self._apply_label, Label.BAD, defect_type)
                for number, defect_type in enumerate(DEFECT_KINDS, 1)
            },
            "F1": partial(self._apply_label, Label.GOOD),
            "F2": partial(self._apply_label, Label.BAD),
            "F3": lambda: self.label_bar.select_next_defect() if self.current_take else None,
            "F4": self.queue_list.select_next_filter,
            "F5": self.listen_bar.recording_button.click,
            "F6": self.listen_bar.residual_button.click,
            "F7": self.listen_bar.reference_button.click,
            "F8": self.listen_bar.reference_residual_button.click,
            "Del": lambda: self.label_bar.apply_label(None) if self.current_take and self.current_take.label else None,
            "Ctrl+F": self.queue_list.search_field.setFocus,
            "Esc": self._on_escape_pressed,
        }
        bind_shortcuts(self, shortcuts)

    def refresh_view(self, *, keep_selection: bool = True) -> None:
        def show_queue(queue: ReviewQueue) -> None:
            reference_take = queue.reference_take
            self.listen_bar.set_reference_take(
                reference_take and view_model.store.takes.get_path(reference_take),
                reference_take.serial if reference_take else "",
            )
            self.placeholder.setText(self._get_placeholder_text(queue))
            self.queue_list.show_queue(queue, keep_selection=keep_selection)

        view_model = self.view_model
        view_model.load_async(
            "queue",
            partial(build_review_queue, view_model.store, view_model.recipe, simulated=view_model.simulated),
            show_queue,
        )

    def reset_state(self) -> None:
        self.view_model.worker.discard_job("queue")
        self.placeholder.clear()
        self.queue_list.reset_state()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.queue_list.close_external_list()

    def _get_placeholder_text(self, queue: ReviewQueue) -> str:
        if not queue.takes:
            return translate("No units yet.\nTest units, or add recordings on the Import page.")
        if queue.entries:
            return translate("Select another list with F4, or clear the search with Esc.")
        return translate(
            "The review queue is empty.\nIt lists rejects, borderline and unclassified units, and "
            "suspected label errors.\n"
            "F4 lists the labelled units, which the Train page uses to train a judge."
        )

    def _open_entry(self, entry: ReviewEntry | None) -> None:
        store = self.view_model.store

        def load_take(take_id: str) -> tuple[StoredTake, list[Event]]:
            if (take := store.takes.find_latest_take(TakeFilter(id=take_id))) is None:
                raise StationError(translate("This measurement is no longer in the store."))
            return take, store.list_label_history(take)

        def show_loaded_take(entry: ReviewEntry, result: tuple[StoredTake, list[Event]]) -> None:
            take, history = result
            self._set_current_take(take)
            self.unit_view.show_take(entry, take)
            self.unit_view.show_history(history)
            self._content_stack.setCurrentWidget(self.unit_view)

        self.view_model.worker.discard_job("unit")
        self.current_take = None  # disables labelling until the next unit is displayed
        if entry is None:
            self._set_current_take(None)
            self._content_stack.setCurrentIndex(0)
        else:
            self.view_model.load_async("unit", partial(load_take, entry.take.id), partial(show_loaded_take, entry))

    def _set_current_take(self, take: StoredTake | None) -> None:
        self.current_take = take
        self.label_bar.show_take(take)
        self.listen_bar.show_take(take)

    def _apply_label(self, label: Label, defect_type: str | None = None) -> None:
        if self.current_take is None:
            return
        if defect_type:
            self.label_bar.set_defect_type(defect_type)
        else:
            self.label_bar.apply_label(label)
        self.queue_list.advance_selection()

    def _on_take_labelled(self, take: StoredTake) -> None:
        def show_history(history: list[Event]) -> None:
            if self.current_take and self.current_take.id == take.id:
                self.unit_view.show_history(history)

        self.queue_list.show_label(take)
        if self.current_take and self.current_take.id == take.id:
            self.current_take = take
            self.view_model.load_async("history", partial(self.view_model.store.list_label_history, take), show_history)

    def _on_list_end_reached(self) -> None:
        """Load more entries if the list was truncated. Otherwise keep the last unit displayed for correction."""
        if len(self.queue_list.entries) == MAX_LIST_ROWS and self.queue_list.list_filter not in (
            LABELLED,
            ALL_TAKES,
            EXTERNAL,
        ):
            self.refresh_view(keep_selection=False)
        elif len(self.queue_list.entries) > 1:
            self.view_model.context.notice_posted.emit(translate("End of list."))

    def _on_escape_pressed(self) -> None:
        self.view_model.context.player.stop()
        self.view_model.context.notice_posted.emit("")
        self.setFocus()
        if self.queue_list.search_field.text():
            self.queue_list.search_field.clear()
        elif self.queue_list.list_filter == EXTERNAL:
            self.external_list_closed.emit()
