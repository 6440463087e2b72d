from PySide6.QtCore import Qt

from station.domain.verdict import Verdict
from tests.station.external_recipes import make_external_recipe
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.widgets.status_icons import Status


def test_the_banner_counts_down_until_a_verdict_or_abort(qtbot, open_window, window_store):
    window_store.register_recipe(make_external_recipe(name="quick", device="dongle", timeout_s=30))
    operator = OperatorDriver(qtbot, open_window())
    adapter, panel = operator.context.controller_adapter, operator.page.verdict
    adapter.start_test("MUTE-1")
    qtbot.waitUntil(lambda: panel.banner.headline == "LISTENING" and "Time left: 2" in panel.banner.message)
    qtbot.keyClick(operator.page.serial_bar.field, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: panel.banner.sign is Status.STOPPED)
    with qtbot.waitSignal(adapter.finished, timeout=20_000):
        adapter.start_test("GOOD-1")
    qtbot.wait(300)  # longer than the countdown's update interval
    assert panel.banner.sign is Verdict.PASS
