"""A mask's upper and lower limit lines on a plot, editable with the mouse."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from station.analysis.result import Curve
from station.recipe_editing.mask_points import (
    PointList,
    add_point,
    constrain_point,
    offset_points,
    remove_point,
    select_side,
)
from ui.core import theme

SIDES = ("upper", "lower")
SMALL_MARKER_POINT_COUNT = 70  # from this count, the markers are drawn smaller
HIT_RADIUS_PX = 9
MIN_PERCENT = 0.01  # also the resolution of a dragged limit in percent


@dataclass
class _DragHandle:
    side: str
    point_index: int | None  # None selects the whole line
    level: float


class LimitLines(QObject):
    """Drag a point or a whole line, double-click to add a point, right-click to remove one."""

    edited = Signal(str, list)  # the side and its points

    def __init__(self, canvas: pg.PlotWidget) -> None:
        super().__init__(canvas)
        self.lines: dict[str, PointList] = {side: [] for side in SIDES}
        self.editable = False
        self.is_percent = False
        self.span_hz = (1.0, math.inf)  # the allowed frequency range of points
        self.curve: Curve | None = None  # a point added above this curve belongs to the upper line
        self._offset = 0.0
        self._drag_handle: _DragHandle | None = None
        self._canvas, self._view = canvas, canvas.getViewBox()
        pen = pg.mkPen(theme.WARNING, width=theme.px(1.3) * canvas.devicePixelRatioF())
        self._line_items = {side: pg.PlotCurveItem(pen=pen, antialias=True) for side in SIDES}
        self._marker_item = pg.ScatterPlotItem(pen=pg.mkPen(theme.WARNING), brush=theme.PANEL)
        for line_item in self._line_items.values():
            line_item.setSegmentedLineMode("on")
        for item in (*self._line_items.values(), self._marker_item):
            item.setZValue(5)
            self._view.addItem(item)
        canvas.viewport().installEventFilter(self)

    @property
    def is_dragging(self) -> bool:
        return self._drag_handle is not None

    @property
    def levels(self) -> list[float]:
        return [level + self._offset for line in self.lines.values() for _, level in line]

    @property
    def curves(self) -> list[Curve]:
        """The lines as they are drawn."""
        columns = (np.array(line).T for line in self.lines.values() if line)
        return [Curve(hz, levels + self._offset, "") for hz, levels in columns]

    def show_lines(self, lines: Mapping[str, Sequence[Sequence[float]]], offset: float = 0) -> None:
        """Draw the lines, offset upwards by `offset`."""
        self.lines, self._offset = {side: [list(point) for point in lines.get(side, ())] for side in SIDES}, offset
        self._draw_lines()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Consume only the events that edit a line. The navigator needs the others for panning and its readout."""
        if not (isinstance(event, QMouseEvent) and self.editable):
            return False
        position = self._view.mapSceneToView(self._canvas.mapToScene(event.position().toPoint()))
        hz = min(max(float(f"{10 ** min(position.x(), 9):.3g}"), self.span_hz[0]), self.span_hz[1])
        level = position.y() - self._offset
        match event.type():
            case QEvent.Type.MouseButtonDblClick if event.button() == Qt.MouseButton.LeftButton:
                self._add_point(hz, level)
                return True
            case QEvent.Type.MouseButtonPress if event.button() == Qt.MouseButton.LeftButton:
                self._drag_handle = self._find_handle(position)
                if self._drag_handle and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                    self._drag_handle.point_index = None
                return self.is_dragging
            case QEvent.Type.MouseButtonPress if event.button() == Qt.MouseButton.RightButton:
                self._remove_point(self._find_handle(position))
                return True
            case QEvent.Type.MouseMove if self._drag_handle:
                self._move_handle(self._drag_handle, hz, level)
            case QEvent.Type.MouseMove:
                hovered_handle, cursors = self._find_handle(position), Qt.CursorShape
                handle_cursor = (
                    cursors.SizeVerCursor
                    if hovered_handle and hovered_handle.point_index is None
                    else cursors.SizeAllCursor
                )
                self._canvas.viewport().setCursor(handle_cursor if hovered_handle else cursors.CrossCursor)
            case QEvent.Type.MouseButtonRelease if self._drag_handle:
                side, self._drag_handle = self._drag_handle.side, None
                self.edited.emit(side, self.lines[side])
                return True
        return False

    def _find_handle(self, position: QPointF) -> _DragHandle | None:
        pixel_size, level = np.array(self._view.viewPixelSize()), position.y() - self._offset
        point_candidates, line_candidates = [], []
        for side, line in self.lines.items():
            if line:
                x, y = np.log10(np.array(line)[:, 0]), np.array(line)[:, 1]
                distances_px = np.hypot((x - position.x()) / pixel_size[0], (y - level) / pixel_size[1])
                point_candidates.append((distances_px.min(), _DragHandle(side, int(distances_px.argmin()), level)))
                vertical_distance_px = abs(np.interp(position.x(), x, y, math.inf, math.inf) - level) / pixel_size[1]
                line_candidates.append((vertical_distance_px, _DragHandle(side, None, level)))
        for candidates in (point_candidates, line_candidates):
            if hits := [entry for entry in candidates if entry[0] <= theme.px(HIT_RADIUS_PX)]:
                return min(hits, key=lambda entry: entry[0])[1]
        return None

    def _move_handle(self, handle: _DragHandle, hz: float, level: float) -> None:
        line, index = self.lines[handle.side], handle.point_index
        if index is None:
            lowest_level = min(limit for _, limit in line)
            step = self._round_level(lowest_level + level - handle.level) - self._round_level(lowest_level)
            line[:], handle.level = offset_points(line, step, 6), handle.level + step
        else:
            line[index] = constrain_point(line, index, hz, self._round_level(level))
        self._draw_lines()

    def _round_level(self, level: float) -> float:
        return max(round(level, 2), MIN_PERCENT) if self.is_percent else round(level, 1)

    def _add_point(self, hz: float, level: float) -> None:
        side = select_side(self.lines, self.curve, hz, level, self._offset)
        self._drag_handle = None
        self.edited.emit(side, add_point(self.lines[side], hz, self._round_level(level), self.span_hz))

    def _remove_point(self, handle: _DragHandle | None) -> None:
        if handle and handle.point_index is not None:
            self.edited.emit(handle.side, remove_point(self.lines[handle.side], handle.point_index))

    def _draw_lines(self) -> None:
        points_by_side = {side: np.array(line).reshape(-1, 2) for side, line in self.lines.items()}
        for side, points in points_by_side.items():
            self._line_items[side].setData(np.log10(points[:, 0]), points[:, 1] + self._offset)
        marker_points = np.concatenate(list(points_by_side.values()))[: None if self.editable else 0]
        self._marker_item.setData(
            np.log10(marker_points[:, 0]),
            marker_points[:, 1] + self._offset,
            size=theme.px(7 if len(marker_points) < SMALL_MARKER_POINT_COUNT else 4),
        )
