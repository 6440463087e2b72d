"""The registry of screenshot views, and helpers that drive the window."""

import shutil
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from station.demo import preparation
from station.simulator.hardware import SIMULATED
from station.store.store import Store
from ui.session.context import WindowContext
from ui.shell.main_window import MainWindow

DEVICE_NAME = "USB Audio Interface [ALSA]"  # a placeholder: no such device is connected
TEMPORARY_DIRECTORY = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
VIEWS = {}
OPEN_WINDOWS = []  # the last one is captured, so a view may open a window on a store of its own


def register_view(name, *, in_docs=False, delay_s=0.3):
    """Register a function that prepares a window. The capture follows it by `delay_s`."""

    def register_function(prepare_view):
        VIEWS[name] = (prepare_view, in_docs, delay_s)
        return prepare_view

    return register_function


def create_directory():
    return Path(tempfile.mkdtemp(dir=TEMPORARY_DIRECTORY.name))


def copy_store(root):
    return Store(shutil.copytree(root, create_directory() / "store"))


def open_window(store):
    OPEN_WINDOWS.append(window := MainWindow(WindowContext(store)))
    window.resize(1366, 768)
    window.show()
    return window


def process_events(duration_s):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * duration_s), loop.quit)
    loop.exec()


def wait_until(condition, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"condition not met within timeout_s={timeout_s}")
        process_events(0.02)


def wait_until_idle(window):
    wait_until(lambda: not window.context.controller_adapter.busy)
    process_events(0.5)


def select_setup(window, recipe=preparation.DEMO_RECIPE_NAME, device=SIMULATED):
    window.context.restore_selection(recipe, device)
    wait_until_idle(window)


def run_units(window, *serials):
    for serial in serials:
        window.context.controller_adapter.start_test(serial)
        wait_until_idle(window)
