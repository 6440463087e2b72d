"""The cursor readout and the zoom that every plot with two axes shares."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.drawn.canvas import Canvas

ZOOM_PER_NOTCH = 1.4
NOTCH_ANGLE = 120  # in Qt's eighths of a degree
MAX_ZOOM = 200
LINE_HEIGHT = 17
BUTTON_MARGIN_RIGHT, BUTTON_MARGIN_BOTTOM = 14, 32  # from the surface's edges, above the x axis


class Interval(NamedTuple):
    minimum: float
    maximum: float

    def get_value(self, fraction: float) -> float:
        return self.minimum + fraction * (self.maximum - self.minimum)

    def zoom(self, factor: float, fraction: float, bounds: Interval) -> Interval:
        """Return this interval magnified by `factor` about the value at `fraction`, inside `bounds`."""
        max_span = bounds.maximum - bounds.minimum
        span = max((self.maximum - self.minimum) / factor, max_span / MAX_ZOOM)
        start = self.get_value(fraction) - fraction * span
        return bounds if span > 0.999 * max_span else Interval(start, start + span).pan(0, bounds)

    def pan(self, fraction: float, bounds: Interval) -> Interval:
        """Return this interval moved by `fraction` of its span, inside `bounds`."""
        span = self.maximum - self.minimum
        start = max(min(self.get_value(fraction), bounds.maximum - span), bounds.minimum)
        return Interval(start, start + span)


class ViewRange(NamedTuple):
    x: Interval
    y: Interval


class PlotNavigator(QWidget):
    """A transparent overlay on `surface`.

    The wheel zooms about the cursor: with Ctrl only horizontally, and with Shift only vertically. Dragging pans.
    """

    view_changed = Signal()

    def __init__(
        self, surface: QWidget, get_plot_rect: Callable[[], QRectF], describe_point: Callable[[float, float], list[str]]
    ) -> None:
        """`get_plot_rect` returns the area inside the axes, in the pixels of `surface`. It is empty without a plot."""
        super().__init__(surface)
        self.full_range = ViewRange(Interval(0, 1), Interval(0, 1))
        self.zoomed_range: ViewRange | None = None
        self._get_plot_rect, self._describe_point = get_plot_rect, describe_point
        self._cursor: QPointF | None = None
        self._drag_origin: tuple[QPointF, ViewRange] | None = None
        self._is_panning = False
        self._content_key: object = None
        self.reset_button = QPushButton(surface)
        self.reset_button.setObjectName("resetZoom")
        self.reset_button.setText(translate("Reset zoom"))
        self.reset_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.reset_button.clicked.connect(self.reset_zoom)
        self.reset_button.hide()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()  # a visible overlay would slow every repaint of the plot
        surface.setMouseTracking(True)
        surface.installEventFilter(self)

    @property
    def view_range(self) -> ViewRange:
        return self.zoomed_range or self.full_range

    @property
    def readout(self) -> list[str]:
        if self._cursor is None or self._get_plot_rect().isEmpty():
            return []
        x_fraction, y_fraction = self._get_fractions(self._cursor)
        return self._describe_point(self.view_range.x.get_value(x_fraction), self.view_range.y.get_value(y_fraction))

    def set_full_range(self, full_range: ViewRange) -> None:
        """Set the range of the whole plot. A zoom remains while its centre is inside that, to compare units."""
        self.full_range = full_range
        if self.zoomed_range and not all(
            bounds.minimum <= zoomed.get_value(0.5) <= bounds.maximum
            for zoomed, bounds in zip(self.zoomed_range, full_range, strict=True)
        ):
            self.reset_zoom()

    def set_content_key(self, content_key: object) -> None:
        """Reset the zoom if `content_key`, which identifies the plotted quantity, has changed."""
        if content_key != self._content_key:
            self._content_key = content_key
            self.reset_zoom()

    def reset_zoom(self) -> None:
        if self.zoomed_range:
            self._set_view_range(self.full_range)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            return self._zoom_at_cursor(event)
        if isinstance(event, QMouseEvent):
            return self._handle_mouse_event(event)
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            self._move_cursor(None)
        elif isinstance(event, QResizeEvent):
            self._move_reset_button(event.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._cursor is None or not (lines := self.readout):
            return
        rect, x, y = self._get_plot_rect(), self._cursor.x(), self._cursor.y()
        with QPainter(self) as painter:
            canvas = Canvas(painter, theme.px(100) / 100)
            canvas.draw_polyline([(x, rect.top()), (x, rect.bottom())], theme.MUTED, dashed=True)
            canvas.draw_polyline([(rect.left(), y), (rect.right(), y)], theme.FAINT, dashed=True)
            padding, line_height = canvas.to_pixels(5), canvas.to_pixels(LINE_HEIGHT)
            width = min(max(map(canvas.measure_width, lines)) + 2 * padding, rect.width())
            box = self.compute_readout_rect(self._cursor, width, line_height * len(lines) + padding)
            canvas.fill_rect(box, theme.RAISED, 0.92, 4)
            for index, line in enumerate(lines):
                top = box.top() + padding / 2 + index * line_height
                canvas.draw_text(QRectF(box.left() + padding, top, width - 2 * padding, line_height), line, theme.TEXT)

    def compute_readout_rect(self, cursor: QPointF, width: float, height: float) -> QRectF:
        """Return a rectangle in the top corner away from `cursor`, or below `cursor` if it would be covered there."""
        rect, margin = self._get_plot_rect(), theme.px(LINE_HEIGHT)
        box = QRectF(rect.left() if cursor.x() > rect.center().x() else rect.right() - width, rect.top(), width, height)
        if box.adjusted(-margin / 2, 0, margin / 2, 0).contains(cursor):
            box.moveTop(min(cursor.y() + margin, rect.bottom() - height))
        return box

    def _zoom_at_cursor(self, event: QWheelEvent) -> bool:
        if not self._get_plot_rect().contains(event.position()):
            return False
        angle = event.angleDelta().y() or event.angleDelta().x()  # some systems turn Shift + wheel sideways
        factor, modifiers = ZOOM_PER_NOTCH ** (angle / NOTCH_ANGLE), event.modifiers()
        x_factor = 1 if modifiers & Qt.KeyboardModifier.ShiftModifier else factor
        y_factor = 1 if modifiers & Qt.KeyboardModifier.ControlModifier else factor
        (x, y), (x_fraction, y_fraction) = self.view_range, self._get_fractions(event.position())
        self._set_view_range(
            ViewRange(x.zoom(x_factor, x_fraction, self.full_range.x), y.zoom(y_factor, y_fraction, self.full_range.y))
        )
        event.accept()
        return True

    def _handle_mouse_event(self, event: QMouseEvent) -> bool:
        position, rect = event.position(), self._get_plot_rect()
        self._move_cursor(position if rect.contains(position) else None)
        match event.type():
            case QEvent.Type.MouseButtonPress if self.zoomed_range and rect.contains(position):
                self._drag_origin = position, self.zoomed_range
            case QEvent.Type.MouseMove if self._drag_origin and event.buttons():
                origin, (x, y) = self._drag_origin
                offset = position - origin
                self._is_panning |= offset.manhattanLength() >= QApplication.startDragDistance()
                if self._is_panning:
                    x = x.pan(-offset.x() / rect.width(), self.full_range.x)
                    self._set_view_range(ViewRange(x, y.pan(offset.y() / rect.height(), self.full_range.y)))
                return self._is_panning
            case QEvent.Type.MouseButtonRelease:
                was_panning, self._is_panning, self._drag_origin = self._is_panning, False, None
                return was_panning  # the end of a drag is not a click on a point
        return False

    def _get_fractions(self, position: QPointF) -> tuple[float, float]:
        rect = self._get_plot_rect()
        return (position.x() - rect.left()) / rect.width(), (rect.bottom() - position.y()) / rect.height()

    def _move_cursor(self, position: QPointF | None) -> None:
        self._cursor = position
        if surface := self.parentWidget():
            self.setGeometry(surface.rect())
        self.setVisible(position is not None)
        self.update()

    def _set_view_range(self, view_range: ViewRange) -> None:
        self.zoomed_range = None if view_range == self.full_range else view_range
        self.reset_button.setVisible(self.zoomed_range is not None)
        self.view_changed.emit()
        self.update()

    def _move_reset_button(self, surface_size: QSize) -> None:
        """Keep the button in the bottom right corner, because the readout uses the top ones."""
        button = self.reset_button
        button.adjustSize()
        button.move(
            surface_size.width() - button.width() - theme.px(BUTTON_MARGIN_RIGHT),
            surface_size.height() - button.height() - theme.px(BUTTON_MARGIN_BOTTOM),
        )
