"""Export of plots to image files, without a display."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from station.analysis.result import Curve
from station.common.errors import StationError
from ui.core.application import get_application

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")


def save_curves_picture(curves: Mapping[str, Curve], path: Path, title: str) -> None:
    def build_curve_canvas() -> QWidget:
        from ui.plots.curve_grid import CurveGrid

        return CurveGrid(curves, title)

    save_picture(build_curve_canvas, path)


def save_picture(build_widget: Callable[[], QWidget], path: Path) -> None:
    """Start Qt, call `build_widget`, and write an image of the widget to `path`."""
    if path.suffix.lower() not in SUFFIXES:
        raise StationError(f"The extension of {path} is not supported: use {', '.join(SUFFIXES)}.")
    get_application(offscreen=True)
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImageWriter

    widget = build_widget()
    buffer = QBuffer()
    QImageWriter(buffer, path.suffix[1:].lower().encode()).write(widget.grab().toImage())
    try:
        path.write_bytes(buffer.data().data())
    except OSError as error:
        raise StationError(f"Cannot write {path}: {error.strerror}. Specify another path.") from error
