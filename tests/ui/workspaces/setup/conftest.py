import gc

import pytest

from tests.ui.workspaces.setup.driver import SetupDriver
from ui.session.context import WindowContext
from ui.shell.main_window import MainWindow


@pytest.fixture
def driver(qtbot, store):
    """A SetupDriver on an empty store, with no recipe or device selected."""
    gc.disable()  # as in the product, widgets are collected on this thread only
    window = MainWindow(WindowContext(store))
    qtbot.addWidget(window)
    window.show()
    yield SetupDriver(qtbot, window)
    window.close()
    gc.collect(0)
    gc.enable()
