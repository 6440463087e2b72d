"""A test driver for the operator's workspace."""

from station.domain.verdict import Verdict
from tests.ui.keys import Keys
from ui.widgets.status_icons import Status


class OperatorDriver(Keys):
    def __init__(self, qtbot, window):
        super().__init__(window)
        self.qtbot = qtbot
        self.context = window.context
        self.page = window.open_workspace("Test")
        self.painted_banners = []
        self.page.verdict.painted.connect(self.painted_banners.append)

    @property
    def banner(self):
        return self.page.verdict.banner

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def wait_for_sign(self, sign):
        self.wait_until(lambda: self.banner.sign is sign)
        return self.banner

    def wait_for_result(self):
        """Wait for the running test to end, and return the banner."""
        self.wait_until(lambda: not self.context.controller_adapter.busy)
        if isinstance(self.banner.sign, Verdict):
            self.wait_for_worker()
        return self.banner

    def wait_for_worker(self):
        """Wait until the pending background reads have been displayed."""
        for _ in range(2):
            results = []
            self.context.worker.submit_job(list, results.append, results.append)
            self.wait_until(results.__len__)

    def run_test(self, serial):
        self.type_text(f"{serial} ")
        assert self.banner.sign is Status.TESTING
        return self.wait_for_result()

    def press_and_wait(self, key):
        self.press_key(key)
        self.wait_until(lambda: not self.page.keyboard._idle_timer.isActive())
        self.wait_for_worker()
