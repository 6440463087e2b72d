"""A test driver for the set-up workspace. `run_calibration()` calibrates the simulated fixture."""

import re

from PySide6.QtCore import Qt

from station.domain.verdict import Verdict
from ui.widgets.status_icons import Status


class SetupDriver:
    """Each step method returns whether the step succeeded, and stores the page's message in `status_text`."""

    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.context = window.context
        self.page = window.open_workspace("Set-up")
        self.status_text = ""

    def run_calibration(self, device="simulated", **channels):
        """Calibrate voltage, current and sound pressure, and return the saved profile. No recipe is required."""
        self.assign_channels(device, **channels)
        assert self.calibrate_with_voltmeter(), self.status_text
        if self.page.edit_model.channels.current:
            assert self.calibrate_with_resistor(), self.status_text
        assert self.calibrate_microphone(), self.status_text
        assert self.save_calibration(), self.status_text
        return self.context.profile

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def click_button(self, button):
        assert button.isVisible()
        self.wait_until(button.isEnabled)
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def enter_text(self, field, text):
        assert field.isVisible()
        field.edit.clear()
        self.qtbot.keyClicks(field.edit, str(text))

    def select_option(self, choice, value):
        choice.activated.emit(choice.findData(value))

    def open_step(self, step):
        self.click_button(self.page.step_buttons[step])
        return step

    def wait_for_result(self, step):
        self.wait_until(lambda: not self.page.session.busy and step.status.icon.sign is not Status.WAIT)
        self.status_text = step.status.label.text()
        return step.status.icon.sign is Verdict.PASS

    def assign_channels(self, device="simulated", **channels):
        step = self.open_step(self.page.channels)
        if device != self.context.device:
            step.device.selected.emit(device)
        for name, number in channels.items():
            self.select_option(step.choices[name], str(number or ""))

    def measure_loopback(self):
        step = self.open_step(self.page.loopback)
        self.click_button(step.start_button)
        return self.wait_for_result(step)

    def play_tone(self):
        step = self.open_step(self.page.voltage)
        self.click_button(step.method_selector.buttons[0])
        self.click_button(step.play_button)
        self.wait_until(lambda: "is playing" in step.status.label.text() or not self.page.session.busy)
        return step

    def calibrate_with_voltmeter(self, reading=None):
        """Enter `reading`, which defaults to the simulated voltmeter's value."""
        step = self.play_tone()
        self.enter_text(step.reading, reading or re.search(r"[\d.]+\d", step.simulated_meter.text())[0])
        self.click_button(step.use_reading_button)
        if step.stop_button.isVisible():
            self.click_button(step.stop_button)
        return self.wait_for_result(step)

    def calibrate_with_sense_input(self, volts):
        step = self.open_step(self.page.voltage)
        self.click_button(step.method_selector.buttons[1])
        self.enter_text(step.scale, volts)
        self.click_button(step.sense_button)
        return self.wait_for_result(step)

    def calibrate_with_resistor(self, sense_ohms=0.1, reference_ohms=8):
        return self._submit_form(self.page.resistor, 0, sense_ohms=sense_ohms, reference_ohms=reference_ohms)

    def calibrate_microphone(self, db_spl=94):
        return self._submit_form(self.page.microphone, 0, level=db_spl)

    def enter_sensitivity(self, mv_per_pa, input_volts):
        return self._submit_form(self.page.microphone, 1, sensitivity=mv_per_pa, scale=input_volts)

    def load_correction(self, path):
        step = self.open_step(self.page.correction)
        step.load_file(path)
        return self.wait_for_result(step)

    def save_calibration(self):
        step = self.open_step(self.page.review)
        self.click_button(step.save_button)
        return self.wait_for_result(self.page.overview if self.page.overview.isVisible() else step)

    def extend_calibration(self, user_name, reason, days=7):
        overview = self.open_step(self.page.overview)
        for field, text in ((overview.user_name, user_name), (overview.reason, reason), (overview.days, days)):
            self.enter_text(field, text)
        self.click_button(overview.extend_button)
        return self.wait_for_result(overview)

    def _submit_form(self, step, method_index, **fields):
        self.open_step(step)
        self.click_button(step.method_selector.buttons[method_index])
        for name, text in fields.items():
            self.enter_text(getattr(step, name), text)
        self.click_button(step.start_button)
        return self.wait_for_result(step)
