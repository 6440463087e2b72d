"""Opens the main window as the application does, and measures stalls of its event loop."""

import time
from contextlib import closing, contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer

from scripts.screenshots.helpers import process_events
from ui.core.application import get_application
from ui.session.context import WindowContext
from ui.shell.app import collect_garbage_on_this_thread
from ui.shell.main_window import MainWindow

MAX_STALL_MS = 50
TICK_INTERVAL_MS = 2
IDLE_INTERVAL_S = 0.12
IDLE_CPU_FRACTION = 0.15  # of one core; above zero because the monitor itself uses CPU time


@contextmanager
def open_ready_window(store, recipe, device):
    get_application()
    event_loop = QEventLoop()
    with closing(MainWindow(context := WindowContext(store))) as window:
        context.controller_adapter.opened.connect(event_loop.quit)
        context.controller_adapter.failed.connect(event_loop.quit)
        context.update_selection(recipe=recipe, device=device)
        window.show()
        collect_garbage_on_this_thread(window)
        event_loop.exec()
        wait_until_idle()
        yield window


def wait_until_idle():
    """Process events until the whole process is idle."""
    cpu_s = IDLE_INTERVAL_S
    while cpu_s > IDLE_CPU_FRACTION * IDLE_INTERVAL_S:
        start_s = time.process_time()
        process_events(IDLE_INTERVAL_S)
        cpu_s = time.process_time() - start_s


class StallMonitor(QTimer):
    def __init__(self):
        super().__init__(interval=TICK_INTERVAL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._last_tick, self._max_gaps_s = (time.perf_counter(), time.thread_time()), (0, 0)
        self.timeout.connect(self._on_tick)
        self.start()

    def pop_max_stall_ms(self):
        """Return the longest stall since the last call, in ms, as (wall time, the thread's CPU time).

        CPU time is not inflated by other load on the machine.
        """
        self._on_tick()
        max_gaps_s, self._max_gaps_s = self._max_gaps_s, (0, 0)
        return 1000 * max_gaps_s[0], 1000 * max_gaps_s[1]

    def _on_tick(self):
        now = time.perf_counter(), time.thread_time()
        self._max_gaps_s = [
            max(max_gap, new - old) for max_gap, new, old in zip(self._max_gaps_s, now, self._last_tick, strict=True)
        ]
        self._last_tick = now
