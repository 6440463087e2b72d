"""A row of a test run's steps, each with its verdict or state."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from station.domain.verdict import Decision, Verdict
from ui.core import theme
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.widgets.painted_list import Align, draw_elided_text
from ui.widgets.status_icons import BANNER_COLOURS, COLOURS, Sign, Status, get_status_text, paint_status_icon

PREVIOUS_STEP_KEY, NEXT_STEP_KEY = "F9", "F10"
HEIGHT, GAP, PADDING, ICON_SIZE, KEY_HINT_WIDTH = 38, 3, 8, 20, 52
MIN_CELL_WIDTH, MIN_NAMED_CELL_WIDTH, MAX_CELL_WIDTH = 22, 90, 300
HIGHLIGHTED_SIGNS = (Verdict.FAIL, Verdict.RETEST, Status.TESTING)


@dataclass(frozen=True)
class StepCell:
    name: str
    sign: Sign | None = None
    state_text: str = ""
    is_selectable: bool = False


def build_result_cells(decision: Decision, *, blind: bool = False, show_grades: bool = False) -> list[StepCell]:
    """Return a cell for each of `decision.steps`, then for each skipped step. With `blind`, they have no verdicts."""
    if blind:
        return [StepCell(step.name, is_selectable=True) for step in decision.steps]
    return [
        StepCell(step.name, step.decision.verdict, _format_result(step.decision, show_grades), is_selectable=True)
        for step in decision.steps
    ] + [StepCell(name, Status.STOPPED, translate("SKIPPED")) for name in decision.skipped_steps]


def _format_result(decision: Decision, show_grade: bool) -> str:
    if show_grade and decision.grade:
        return translate("Grade {grade}").format(grade=decision.grade)
    return get_status_text(decision.verdict)


class StepStrip(QWidget):
    """Hidden unless there are several steps. If the names do not fit, the selected and failed steps keep theirs."""

    step_selected = Signal(int)  # emitted for a user's selection only

    def __init__(self) -> None:
        super().__init__()
        self._font = theme.make_font(px(15), QFont.Weight.Bold)
        self.setFixedHeight(px(HEIGHT))
        self.show_cells(())

    def show_cells(self, cells: Sequence[StepCell], selected_index: int | None = None) -> None:
        self.cells, self.selected_index = cells, selected_index
        self.setAccessibleDescription("\n".join(map(self._format_cell, range(len(cells)))))
        self.setVisible(len(cells) > 1)
        self.update()

    def select_step(self, index: int) -> None:
        if index != self.selected_index and self.cells[index].is_selectable:
            self.show_cells(self.cells, index)
            self.step_selected.emit(index)

    def move_selection(self, offset: int) -> None:
        """Select the step `offset` after the selected one, wrapping around. Skipped steps follow all others."""
        if self.selected_index is not None and (step_count := sum(cell.is_selectable for cell in self.cells)):
            self.select_step((self.selected_index + offset) % step_count)

    def compute_cell_rects(self) -> list[QRectF]:
        cell_count, metrics = len(self.cells), QFontMetricsF(self._font)
        spare_width = float(self.width() - px(KEY_HINT_WIDTH) - cell_count * px(GAP))
        full_widths = [
            min(metrics.horizontalAdvance(self._format_cell(index)) + px(ICON_SIZE + 4 * PADDING), px(MAX_CELL_WIDTH))
            for index in range(cell_count)
        ]
        widths = dict(enumerate(full_widths))
        if sum(full_widths) > spare_width:
            widths.clear()
            highlighted_indices = [index for index, cell in enumerate(self.cells) if cell.sign in HIGHLIGHTED_SIGNS]
            for index in dict.fromkeys([self.selected_index or 0, *highlighted_indices]):
                width = min(full_widths[index], spare_width - (cell_count - len(widths) - 1) * px(MIN_CELL_WIDTH))
                if width >= px(MIN_NAMED_CELL_WIDTH):
                    widths[index] = width
                    spare_width -= width
        shared_width = spare_width / max(1, cell_count - len(widths))
        cell_widths = [widths.get(index, shared_width) for index in range(cell_count)]
        lefts = accumulate((width + px(GAP) for width in cell_widths), initial=0.0)
        return [QRectF(left, 0, width, self.height()) for left, width in zip(lefts, cell_widths, strict=False)]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._find_cell_index(event.position())) is not None:
            self.select_step(index)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self._find_cell_index(QPointF(event.pos()))) is not None:
            QToolTip.showText(event.globalPos(), f"<p>{html.escape(self._format_cell(index))}</p>", self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, rect in enumerate(self.compute_cell_rects()):
                self._paint_cell(painter, rect, index)
            if any(cell.is_selectable for cell in self.cells):
                painter.setFont(theme.make_font(px(11), QFont.Weight.Bold))
                hint = f"{PREVIOUS_STEP_KEY} {NEXT_STEP_KEY}"
                draw_elided_text(painter, QRectF(self.rect()), hint, theme.MUTED, Align.AlignRight)

    def _paint_cell(self, painter: QPainter, rect: QRectF, index: int) -> None:
        cell = self.cells[index]
        background, text_colour = theme.PANEL, theme.TEXT if cell.is_selectable else theme.MUTED
        icon_colour = COLOURS[cell.sign] if cell.sign else text_colour
        if cell.sign and cell.sign in HIGHLIGHTED_SIGNS:
            background, text_colour = BANNER_COLOURS[cell.sign]
            icon_colour = text_colour
        painter.setPen(QPen(QColor(theme.TEXT), px(2)) if index == self.selected_index else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(background))
        painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), px(7), px(7))
        if rect.width() >= px(MIN_NAMED_CELL_WIDTH):
            icon_rect = QRectF(rect.left() + px(PADDING), px(HEIGHT - ICON_SIZE) / 2, px(ICON_SIZE), px(ICON_SIZE))
            text_rect = rect.adjusted(px(ICON_SIZE * bool(cell.sign) + 2 * PADDING), 0, -px(PADDING), 0)
            painter.setFont(self._font)
            text = self._format_cell(index)
            if painter.fontMetrics().horizontalAdvance(text) > text_rect.width():
                text = f"{index + 1} {cell.name}"
            draw_elided_text(painter, text_rect, text, text_colour)
        else:
            icon_rect = QRectF(rect.center().x() - px(8), px(4), px(16), px(16))
            painter.setFont(theme.make_font(px(11)))
            draw_elided_text(painter, rect.adjusted(0, px(19), 0, 0), str(index + 1), text_colour, Align.AlignHCenter)
        if cell.sign:
            paint_status_icon(painter, icon_rect, cell.sign, icon_colour, background)

    def _format_cell(self, index: int) -> str:
        cell = self.cells[index]
        return " · ".join(filter(None, (f"{index + 1} {cell.name}", cell.state_text)))

    def _find_cell_index(self, position: QPointF) -> int | None:
        return next((index for index, rect in enumerate(self.compute_cell_rects()) if rect.contains(position)), None)
