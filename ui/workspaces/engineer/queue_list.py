"""The list of units to review, with a filter and a serial search."""

from dataclasses import replace
from datetime import datetime
from itertools import islice

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit

from station.store.record import StoredTake
from station.training.review_queue import ReviewEntry, ReviewQueue, ReviewReason
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.widgets.basic import Card, Text, make_column
from ui.widgets.choice import Choice
from ui.widgets.judge_display import create_entry_row, format_review_reason
from ui.widgets.row_list import RowList
from ui.widgets.time_format import format_local_time
from ui.workspaces.engineer.view_model import MAX_LIST_ROWS

PENDING, LABELLED, ALL_TAKES, EXTERNAL = "pending", "labelled", "all", "external"


class ReviewQueueList(Card):
    """A unit keeps its row after it is labelled, so that a wrong label can be corrected immediately."""

    entry_selected = Signal(object)  # a ReviewEntry, or None if the list is empty
    end_reached = Signal()  # the last row was labelled
    filter_changed = Signal()
    pending_count_changed = Signal(int)  # the number of units in the review queue

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[ReviewEntry] = []
        self.list_filter = PENDING
        self._queue = ReviewQueue([], [], None)
        self._external_list: tuple[str, list[ReviewEntry]] = ("", [])
        self.filter_choice = Choice(translate("Filter"))
        self.search_field = QLineEdit(placeholderText=translate("Search serials (Ctrl+F)"))
        self.row_list = RowList()
        shortcut_help = Text(
            translate("↑↓ move · F4 next list · Del unlabel\nCtrl+1 to 6: bad, with defect type"), "muted"
        )
        self.set_content(
            make_column(self.filter_choice, self.search_field, self.row_list, shortcut_help, gap=8, grow=self.row_list),
            margin=10,
        )
        self.setFixedWidth(px(330))
        self.filter_choice.selected.connect(self._set_filter)
        self.search_field.textChanged.connect(lambda: self._populate_list())
        self.row_list.row_selected.connect(self._select_row)

    @property
    def current_entry(self) -> ReviewEntry | None:
        return None if self.row_list.selected_index is None else self.entries[self.row_list.selected_index]

    def show_queue(self, queue: ReviewQueue, *, keep_selection: bool = True) -> None:
        self._queue = queue
        self._update_filter_options()
        if self.list_filter != EXTERNAL:
            self._populate_list(self.current_entry if keep_selection else None)

    def reset_state(self) -> None:
        self.list_filter = PENDING
        self.search_field.clear()
        self.show_queue(ReviewQueue([], [], None))

    def show_external_list(self, title: str, entries: list[ReviewEntry], index: int) -> None:
        """Show a list of entries from another page, with `index` selected."""
        self.list_filter, self._external_list = EXTERNAL, (title, entries)
        with QSignalBlocker(self.search_field):
            self.search_field.clear()
        self._update_filter_options()
        self._populate_list(entries[index])

    def close_external_list(self) -> None:
        if self.list_filter == EXTERNAL:
            self.list_filter = PENDING
            self._update_filter_options()

    def select_next_filter(self) -> None:
        self._set_filter(
            self.filter_choice.itemData((self.filter_choice.currentIndex() + 1) % self.filter_choice.count())
        )

    def advance_selection(self) -> None:
        if self.row_list.selected_index == len(self.entries) - 1:
            self.end_reached.emit()
        self.row_list.move_selection(1)

    def show_label(self, take: StoredTake) -> None:
        self._queue = self._queue.with_label(take.id, take.label)
        self._update_filter_options()
        for index, entry in enumerate(self.entries):
            if entry.take.id == take.id:
                self.entries[index] = replace(entry, take=entry.take._replace(label=take.label))
                self.row_list.replace_row(index, create_entry_row(self.entries[index], self._format_detail(entry)))

    def _set_filter(self, list_filter: str) -> None:
        self.list_filter = list_filter
        self.filter_choice.select_value(list_filter)
        self.search_field.clear()
        self._populate_list()
        self.filter_changed.emit()

    def _update_filter_options(self) -> None:
        counts = self._queue.reason_counts
        options = [(PENDING, translate("To review"), counts.total())]
        options += [
            (reason, format_review_reason(reason), counts[reason])
            for reason in ReviewReason
            if counts[reason] or reason == self.list_filter
        ]
        options.append((LABELLED, translate("Labelled"), sum(take.label is not None for take in self._queue.takes)))
        options.append((ALL_TAKES, translate("All measurements"), len(self._queue.takes)))
        if self.list_filter == EXTERNAL:
            options.append((EXTERNAL, self._external_list[0], len(self._external_list[1])))
        self.filter_choice.set_options(
            [(str(value), f"{name}  ({count})") for value, name, count in options], self.list_filter
        )
        self.pending_count_changed.emit(counts.total())

    def _populate_list(self, selected_entry: ReviewEntry | None = None) -> None:
        text, newest_first = self.search_field.text().strip().casefold(), reversed(self._queue.takes)
        if text:
            pending_entries = {entry.take.id: entry for entry in self._queue.entries}
            matches = (
                pending_entries.get(take.id) or ReviewEntry(take)
                for take in newest_first
                if text in take.serial.casefold()
            )
        elif self.list_filter in (LABELLED, ALL_TAKES):
            matches = (
                ReviewEntry(take)
                for take in (newest_first if self.list_filter == ALL_TAKES else self._queue.labelled_takes)
            )
        elif self.list_filter == EXTERNAL:
            matches = (entry for entry in self._external_list[1])
        else:
            matches = (entry for entry in self._queue.entries if self.list_filter in (PENDING, entry.reason))
        self.entries = list(islice(matches, MAX_LIST_ROWS))
        empty_text = translate("No matching serial.") if text else translate("No units.")
        self.row_list.show_rows(
            [create_entry_row(entry, self._format_detail(entry)) for entry in self.entries], empty_text
        )
        indices = (
            index
            for index, entry in enumerate(self.entries)
            if selected_entry and entry.take.id == selected_entry.take.id
        )
        self._select_row(next(indices, 0) if self.entries else None)

    def _format_detail(self, entry: ReviewEntry) -> str | None:
        return None if entry.reason else format_local_time(datetime.fromisoformat(entry.take.time))

    def _select_row(self, index: int | None) -> None:
        self.row_list.highlight_row(index)
        self.entry_selected.emit(self.current_entry)
