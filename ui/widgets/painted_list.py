"""A custom-painted list that never takes keyboard focus."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from ui.core import theme
from ui.core.theme import px

Index = QModelIndex | QPersistentModelIndex
Align = Qt.AlignmentFlag

SELECTION_OPACITY = 0.22


class PaintedList(QListView):
    def __init__(self, hint: str, row_height: int) -> None:
        """`hint` is the placeholder text of an empty list. `row_height` is in unscaled pixels."""
        super().__init__()
        self.hint = hint
        self._title_model = QStringListModel(self)
        self.setModel(self._title_model)
        self.setItemDelegate(_RowDelegate(self, row_height))
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def get_highlight_opacity(self, row_index: int) -> float:
        """Return the opacity of the row's background; 0 for none."""
        raise NotImplementedError

    def paint_row(self, painter: QPainter, rect: QRectF, row_index: int) -> None:
        raise NotImplementedError

    def minimumSizeHint(self) -> QSize:
        return QSize(px(200), px(60))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._title_model.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.MUTED))
                rect = self.viewport().rect().adjusted(px(12), 0, -px(12), 0)
                painter.drawText(rect, Align.AlignCenter | Qt.TextFlag.TextWordWrap, self.hint)

    def _scroll_to_row(self, row_index: int | None) -> None:
        if row_index is not None:
            self.scrollTo(self._title_model.index(row_index))
        self.viewport().update()

    def _get_offset_row(self, row_index: int | None, row_offset: int) -> int:
        """Return the index `row_offset` below `row_index`, clamped to the list; 0 if `row_index` is None."""
        return 0 if row_index is None else min(max(row_index + row_offset, 0), self._title_model.rowCount() - 1)


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, view: PaintedList, row_height: int) -> None:
        super().__init__(view)
        self._view, self._row_height = view, row_height

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(px(100), px(self._row_height))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect = QRectF(option.rect).adjusted(0, 1, -px(3), -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if opacity := self._view.get_highlight_opacity(index.row()):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.apply_opacity(theme.ACCENT, opacity))
            painter.drawRoundedRect(rect, px(6), px(6))
        self._view.paint_row(painter, rect, index.row())
        painter.restore()


def draw_elided_text(
    painter: QPainter, rect: QRectF, text: str, colour: str, alignment: Align = Align.AlignLeft
) -> None:
    painter.setPen(QColor(colour))
    elided_text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, round(rect.width()))
    painter.drawText(rect, alignment | Align.AlignVCenter | Qt.TextFlag.TextSingleLine, elided_text)
