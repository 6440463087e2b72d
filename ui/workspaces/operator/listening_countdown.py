"""The banner with the remaining time, while the station listens for a sequence that another device plays."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from station.domain.recipe import Recipe
from ui.workspaces.operator.banners import create_listening_banner

UPDATE_INTERVAL_MS = 250


class ListeningCountdown(QObject):
    changed = Signal(object, float, float)  # the Banner, the longest listening time and the elapsed time in seconds

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._emit_banner: Callable[[], None] = lambda: None
        self._timer = QTimer(self, interval=UPDATE_INTERVAL_MS)
        self._timer.timeout.connect(lambda: self._emit_banner())

    def start(self, serial: str, recipe: Recipe, footnote: str) -> None:
        start_time_s, timeout_s = time.monotonic(), recipe.playback.timeout_s

        def emit_banner() -> None:
            elapsed_s = time.monotonic() - start_time_s
            banner = create_listening_banner(serial, recipe, max(0, math.ceil(timeout_s - elapsed_s)), footnote)
            self.changed.emit(banner, timeout_s + recipe.duration_s, elapsed_s)

        self._emit_banner = emit_banner
        self._timer.start()
        emit_banner()

    def stop(self) -> None:
        self._timer.stop()
