"""A list of two-line rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QFont, QPainter

from station.domain.verdict import Verdict
from ui.core import theme
from ui.core.theme import px
from ui.widgets.painted_list import SELECTION_OPACITY, Align, PaintedList, draw_elided_text
from ui.widgets.status_icons import COLOURS, paint_status_icon


@dataclass(frozen=True)
class Row:
    title: str
    detail: str = ""  # under the title
    note: str = ""  # at the right
    note_colour: str = theme.MUTED
    detail_colour: str = theme.MUTED
    sign: Verdict | None = None


class RowList(PaintedList):
    row_selected = Signal(int)

    def __init__(self, hint: str = "") -> None:
        super().__init__(hint, row_height=48)
        self.rows: list[Row] = []
        self.selected_index: int | None = None
        self.clicked.connect(lambda index: self.row_selected.emit(index.row()))

    def show_rows(self, rows: Sequence[Row], hint: str | None = None) -> None:
        if list(rows) != self.rows:  # unchanged rows keep the scroll position
            self.rows = list(rows)
            self._title_model.setStringList([row.title for row in rows])
        self.selected_index, self.hint = None, self.hint if hint is None else hint
        self.viewport().update()

    def replace_row(self, row_index: int, row: Row) -> None:
        self.rows[row_index] = row
        self.viewport().update()

    def highlight_row(self, row_index: int | None) -> None:
        self.selected_index = row_index
        self._scroll_to_row(row_index)

    def move_selection(self, row_offset: int) -> None:
        """Move the selection down by `row_offset`."""
        row_index = self._get_offset_row(self.selected_index, row_offset)
        if self.rows and row_index != self.selected_index:
            self.row_selected.emit(row_index)

    def get_highlight_opacity(self, row_index: int) -> float:
        return SELECTION_OPACITY if row_index == self.selected_index else 0

    def paint_row(self, painter: QPainter, rect: QRectF, row_index: int) -> None:
        row = self.rows[row_index]
        rect.adjust(px(8), px(4), -px(8), -px(4))
        if row.sign:
            icon_rect = QRectF(rect.left(), rect.center().y() - px(10), px(20), px(20))
            paint_status_icon(painter, icon_rect, row.sign, COLOURS[row.sign], theme.PANEL)
            rect.setLeft(rect.left() + px(30))
        title_rect, detail_rect = rect.adjusted(0, 0, 0, -rect.height() / 2), rect.adjusted(0, rect.height() / 2, 0, 0)
        painter.setFont(theme.make_font(px(12)))
        draw_elided_text(painter, detail_rect, row.detail, row.detail_colour)
        draw_elided_text(painter, title_rect, row.note, row.note_colour, Align.AlignRight)
        title_rect.setRight(title_rect.right() - painter.fontMetrics().horizontalAdvance(row.note) - px(8))
        painter.setFont(theme.make_font(px(14), QFont.Weight.Medium))
        draw_elided_text(painter, title_rect, row.title, theme.TEXT)
