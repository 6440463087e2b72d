"""A table of each check's value, limits and margin, and the frequency of a mask's worst point."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from station.checks.formatting import format_limits, format_margin, format_quantity
from station.domain.check_limits import get_check_key, get_check_title
from station.domain.verdict import CheckResult, Verdict
from ui.core import theme
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.plots.drawn.scales import format_frequency
from ui.widgets.painted_list import Align, draw_elided_text
from ui.widgets.status_icons import COLOURS, paint_status_icon

ICON_COLUMN_WIDTH, COLUMN_GAP = 24, 8
MAX_ROW_HEIGHT = 28


class CheckList(QWidget):
    """The rows shrink to fit, because an operator in gloves cannot scroll."""

    check_selected = Signal(str)  # a check's name

    def __init__(self) -> None:
        super().__init__()
        self.results: Sequence[CheckResult] = ()
        self.selected_name = ""

    def show_results(self, results: Sequence[CheckResult], selected_name: str = "") -> None:
        self.results, self.selected_name = results, selected_name
        self.setAccessibleDescription("\n".join(" ".join(self._format_cells(result)) for result in results))
        self.update()

    def _format_cells(self, result: CheckResult) -> tuple[str, ...]:
        value = format_quantity(result.value, result.unit.removesuffix(" SPL"))
        texts = (
            translate(get_check_title(get_check_key(result.name))),
            _format_frequency_cell(result),
            value,
            translate(format_limits(result)),
            format_margin(result),
        )
        return tuple(text.replace("ohm", "Ω") for text in texts)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if 0 <= (index := int(event.position().y() / self._get_row_height()) - 1) < len(self.results):
            self.check_selected.emit(self.results[index].name)

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self._get_row_height()
        font_size = min(px(13), height * 0.72)
        has_frequency = any(map(_format_frequency_cell, self.results))
        headings = (
            "",
            translate("At Hz") if has_frequency else "",
            translate("Value"),
            translate("Limits"),
            translate("Margin"),
        )
        edges = self._compute_column_edges([headings, *map(self._format_cells, self.results)], font_size)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.make_font(px(14), QFont.Weight.Bold))
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(QRectF(0, 0, self.width(), height), Qt.AlignmentFlag.AlignVCenter, translate("Checks"))
            painter.setFont(theme.make_font(font_size * 0.92))
            self._draw_row(painter, 0, edges, headings, [theme.MUTED] * len(headings))
            for index, result in enumerate(self.results, 1):
                row_rect = QRectF(0, index * height, self.width(), height)
                verdict = Verdict.PASS if result.passed else Verdict.FAIL
                if result.name == self.selected_name:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.RAISED))
                    painter.drawRoundedRect(row_rect, px(4), px(4))
                icon_rect = QRectF(px(4), row_rect.center().y() - font_size / 2, font_size, font_size)
                paint_status_icon(painter, icon_rect, verdict, COLOURS[verdict], theme.PANEL)
                painter.setFont(theme.make_font(font_size, QFont.Weight.Normal if result.passed else QFont.Weight.Bold))
                text_colour = theme.TEXT if result.passed else theme.BAD
                self._draw_row(
                    painter,
                    row_rect.top(),
                    edges,
                    self._format_cells(result),
                    (text_colour, theme.MUTED, text_colour, theme.MUTED, COLOURS[verdict]),
                )

    def _compute_column_edges(self, rows: Sequence[Sequence[str]], font_size: float) -> list[float]:
        """Return the columns' edges in pixels. Each numeric column fits its text, and the titles get the remainder."""
        metrics = QFontMetricsF(theme.make_font(font_size, QFont.Weight.Bold))
        edges = [float(self.width() - px(4))]
        for column in reversed(list(zip(*rows, strict=True))[1:]):
            edges.insert(0, edges[0] - max(map(metrics.horizontalAdvance, column)) - px(COLUMN_GAP))
        return [px(ICON_COLUMN_WIDTH), *edges]

    def _draw_row(
        self, painter: QPainter, top: float, edges: Sequence[float], cells: Sequence[str], colours: Sequence[str]
    ) -> None:
        for index, (text, colour) in enumerate(zip(cells, colours, strict=True)):
            rect = QRectF(edges[index], top, edges[index + 1] - edges[index], self._get_row_height())
            draw_elided_text(painter, rect, text, colour, Align.AlignRight if index else Align.AlignLeft)

    def _get_row_height(self) -> float:
        return min(px(MAX_ROW_HEIGHT), self.height() / (len(self.results) + 1))


def _format_frequency_cell(result: CheckResult) -> str:
    """Return a mask's worst frequency, or the band of one of several sensitivities, in Hz."""
    if result.hz is not None:
        return f"{result.hz:.0f}"
    if get_check_key(result.name) != result.name and result.start_hz and result.stop_hz:
        return f"{format_frequency(result.start_hz)}–{format_frequency(result.stop_hz)}"
    return ""
