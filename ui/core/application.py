"""The Qt application object. Importing this module does not load Qt, so a command can check for a screen cheaply."""

import os
import sys
from typing import TYPE_CHECKING

from station.common.errors import StationError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def has_screen() -> bool:
    """Return whether a display is available. Without one, starting Qt would abort the process."""
    if sys.platform in ("win32", "darwin"):
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def get_application(*, offscreen: bool = False) -> QApplication:
    """Return the process's QApplication with the theme applied, creating it if needed."""
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise StationError(f"Qt cannot be loaded ({error}). Install the system libraries in the README.") from error
    from ui.core.theme import apply_theme

    app = QApplication.instance()
    if not isinstance(app, QApplication):
        # Windows and macOS always have a screen, and their offscreen platform has no fonts.
        platform = ["-platform", "offscreen"] if offscreen and sys.platform == "linux" else []
        app = QApplication(["buzzline", *platform])
    if not app.styleSheet():
        app.setApplicationName("Buzzline")
        apply_theme(app)
    return app
