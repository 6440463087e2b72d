"""The set-up workspace. Nothing is saved for the simulated fixture, so the other views keep its true calibration."""

from datetime import UTC, datetime, timedelta

import numpy as np

from calibration.profile import CalibrationProfile
from scripts.screenshots.helpers import (
    DEVICE_NAME,
    create_directory,
    process_events,
    register_view,
    select_setup,
    wait_until,
)
from scripts.screenshots.views.production import open_isolated_window
from station.store import profiles


def open_step(window, name):
    page = window.open_workspace("Set-up")
    if window.context.device is None or window.context.recipe is None:
        select_setup(window)
    page.open_page(getattr(page, name))
    process_events(0.5)
    return getattr(page, name)


def click_and_wait(window, button):
    button.click()
    wait_until(lambda: not window.open_workspace("Set-up").session.busy)
    process_events(0.4)


@register_view("setup-empty")
def show_empty(window):
    window.open_workspace("Set-up")


@register_view("setup-channels", in_docs=True, delay_s=1.5)
def show_channels(window):
    select_setup(window)
    open_step(window, "channels").beep.click()


@register_view("setup-loopback", in_docs=True)
def show_loopback(window):
    click_and_wait(window, open_step(window, "loopback").start_button)


@register_view("setup-tone")
def show_tone(window):
    step = open_step(window, "voltage")
    step.play_button.click()
    wait_until(step.simulated_meter.text)
    process_events(0.2)
    return step


@register_view("setup-voltage")
def show_voltage(window):
    step = show_tone(window)
    step.reading.edit.setText("0.9")
    click_and_wait(window, step.use_reading_button)


@register_view("setup-resistor")
def show_resistor(window):
    show_voltage(window)
    click_and_wait(window, open_step(window, "resistor").start_button)


@register_view("setup-microphone")
def show_microphone(window):
    show_resistor(window)
    click_and_wait(window, open_step(window, "microphone").start_button)


@register_view("setup-refused")
def show_invalid_sensitivity(window):
    show_voltage(window)
    step = open_step(window, "microphone")
    step.method_selector.buttons[1].click()
    step.sensitivity.edit.setText("-40")
    step.scale.edit.setText("1")
    click_and_wait(window, step.start_button)


@register_view("setup-correction")
def show_correction(window):
    show_microphone(window)
    hz = np.geomspace(20, 20_000, 120)
    # a synthetic capsule response
    db = 3.5 / (1 + 4 * np.log(hz / 11_000) ** 2) - 10 * np.log10(1 + (14 / hz) ** 2)
    path = create_directory() / "example.txt"
    np.savetxt(path, np.c_[hz, db], "%.2f", header="Sens Factor =-0.5dB, SERNO: 1234")
    open_step(window, "correction").load_file(path)
    process_events(0.6)  # also needed by show_review


@register_view("setup-review", in_docs=True)
def show_review(window):
    show_correction(window)
    open_step(window, "review")


@register_view("setup-expired", in_docs=True)
def show_expired(window):
    window = open_isolated_window(window)
    store, device = window.context.store, DEVICE_NAME.replace("USB", "Line 2")
    calibration_time = datetime.now(UTC) - timedelta(days=367)
    wiring = {"output": 1, "microphone": 1, "ambient": 2}
    profiles.save_profile(
        store,
        CalibrationProfile(device=device, created=calibration_time, channels=wiring, output_volts_at_full_scale=12.4),
        "Example",
    )
    profiles.save_manual_calibration(store, device, None, 48.7, 1.95, "Example")
    select_setup(window, device=device)
    open_step(window, "overview")


@register_view("setup-no-card", delay_s=2)
def show_missing_device(window):
    select_setup(window, device=DEVICE_NAME)
    open_step(window, "channels")
