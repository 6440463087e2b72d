import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest


@pytest.fixture
def window_store(trained_store):
    return trained_store


@pytest.fixture
def engineer(open_window, qtbot, monkeypatch):
    # a low priority would starve these tests on a busy machine
    monkeypatch.setattr("station.common.background_job.NICENESS", 0)
    window = open_window("phone")
    workspace = window.open_workspace("Engineer")
    qtbot.waitUntil(workspace.review_page.isVisible, timeout=20_000)
    return workspace


@pytest.fixture
def wait_until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=40_000)


@pytest.fixture
def press_keys(engineer):
    """A function that sends keys to the native window, so that shortcuts and focus apply."""

    def press_keys(*keys):
        for key in keys:
            QTest.keySequence(engineer.window().windowHandle(), QKeySequence(key))

    return press_keys
