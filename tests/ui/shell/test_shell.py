"""The main window, and the services that all workspaces use."""

import threading

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QWidget

from station.common.errors import CancelledError
from station.training.playback import PLAYBACK_PEAK, normalise_for_playback
from ui.core.background import BackgroundWorker
from ui.session.player import Output
from ui.shell.registry import WORKSPACES, Workspace

TEST_DEVICE = "Microphone (Scarlett 2i2 USB) + Speakers (Focusrite Scarlett 2i2 USB) [Windows WASAPI]"


class StubWorkspace(QWidget):
    def __init__(self, context):
        super().__init__()


def test_workspace_is_built_on_open_with_keys_disabled(qtbot, open_window):
    from tests.ui.keys import Keys

    window = open_window(workspaces=[*WORKSPACES, Workspace("Other", f"{__name__}:StubWorkspace")])
    assert not window.findChildren(StubWorkspace)
    assert window.open_workspace("Other") is window.open_workspace("Other")
    Keys(window).press_space()
    assert not window.context.controller_adapter.busy


def test_reserved_fixture_blocks_tests_and_can_be_aborted(qtbot, open_window, quick_recipe):
    adapter, results = open_window().context.controller_adapter, []
    assert adapter.controller.run_fixture_job(
        lambda fixture, token: fixture.record(np.zeros(4800, np.float32), 5, token),
        results.append,
        results.append,
        quick_recipe,
        "simulated",
    )
    assert not adapter.start_test("GOOD-1")
    adapter.abort()
    qtbot.waitUntil(lambda: bool(results), timeout=20_000)
    assert isinstance(results[0], CancelledError)
    with qtbot.waitSignal(adapter.finished, timeout=20_000):
        assert adapter.start_test("GOOD-1")


def test_device_can_be_reserved_without_a_selection(qtbot, open_window, quick_recipe):
    adapter, results = open_window(None, None).context.controller_adapter, []
    job_and_callbacks = (lambda fixture, _: fixture.name, results.append, results.append)
    assert not adapter.start_test("GOOD-1")
    assert adapter.controller.run_fixture_job(*job_and_callbacks, quick_recipe, "simulated")
    qtbot.waitUntil(lambda: results == ["simulated"], timeout=20_000)


def test_no_workspace_opens_a_window_of_its_own(qtbot, open_window):
    window, activated = open_window(), []
    qtbot.waitUntil(window.isActiveWindow)
    QApplication.instance().focusWindowChanged.connect(activated.append)
    for workspace in WORKSPACES:
        window.open_workspace(workspace.title)
        QApplication.processEvents()
    QApplication.instance().focusWindowChanged.disconnect(activated.append)
    assert (activated, window.isActiveWindow()) == ([], True)


def test_worker_delivers_only_latest_result_on_gui_thread(qtbot, qapp):
    worker, results, release_event = BackgroundWorker(qapp), [], threading.Event()

    def record_result(result):
        results.append((result, threading.current_thread()))

    worker.submit_job(release_event.wait, record_result, record_result, replacement_key="one")
    worker.submit_job(threading.current_thread, record_result, record_result, replacement_key="one")
    worker.submit_job(lambda: 1 / 0, record_result, record_result)
    release_event.set()
    qtbot.waitUntil(lambda: len(results) == 2)
    worker.close()
    (job_thread, callback_thread), (error, _) = results
    assert (job_thread.name != "MainThread", callback_thread.name) == (True, "MainThread")
    assert "ZeroDivisionError" in str(error)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Speakers (Focusrite Scarlett 2i2 USB)", True),
        ("Speakers (Focusrite Scarlett 2i", True),
        ("Microsoft Sound Mapper - Output", True),
        ("default", True),
        ("surround51", True),
        ("Headphones (Realtek Audio)", False),
    ],
)
def test_outputs_that_may_be_the_test_device_are_detected(name, expected):
    assert Output(name, "MME").may_reach([TEST_DEVICE]) is expected
    assert not Output(name, "MME").may_reach([])


@pytest.mark.parametrize("level", [1e-6, 1.0, 50.0])
def test_playback_is_normalised_to_one_peak_level(level):
    samples = np.full(4800, level, np.float32)
    samples[2000] = np.inf
    normalised = normalise_for_playback(samples, 48_000)
    assert (normalised[0], normalised[-1]) == (0, 0)
    assert np.abs(normalised).max() == pytest.approx(PLAYBACK_PEAK)
