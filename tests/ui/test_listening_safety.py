"""Listening must not drive the test amplifier through another driver of the same card."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from calibration.profile import CalibrationProfile
from station.training.playback import PLAYBACK_PEAK
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.components.sound_bar import OUTPUT_SETTING
from ui.session.player import Output, Player

WASAPI, WDM_KS = "Windows WASAPI", "Windows WDM-KS"
WASAPI_DEVICE = "IN 1-2 (BEHRINGER UMC 404HD 192k) + OUT 1-2 (BEHRINGER UMC 404HD 192k) [Windows WASAPI]"
ALSA_DEVICE = "Scarlett 2i2 USB: Audio (hw:1,0) [ALSA]"


@pytest.mark.parametrize(
    ("device", "name", "host_api", "expected"),
    [
        ("Fireface UCX [ASIO]", "Speakers (RME Fireface UCX)", WASAPI, True),
        ("Focusrite USB ASIO [ASIO]", "Speakers (Scarlett 2i2 USB)", WASAPI, True),
        ("UMC ASIO Driver [ASIO]", "OUT 3-4 (3- BEHRINGER UMC 404HD", "MME", True),
        ("Fireface UCX [ASIO]", "Headphones (Realtek(R) Audio)", WASAPI, False),
        (WASAPI_DEVICE, "OUT 1-4 (4- BEHRINGER UMC 404HD 192k)", "Windows DirectSound", True),
        (WASAPI_DEVICE, "OUT 3-4 (2- BEHRINGER UMC 404HD", "MME", True),
        (WASAPI_DEVICE, "A long name that hides its card", "MME", True),
        (WASAPI_DEVICE, "ASIO4ALL v2", "ASIO", True),
        (WASAPI_DEVICE, "Output (Wave Device)", WDM_KS, True),
        (WASAPI_DEVICE, "Headphones (Realtek(R) Audio)", WASAPI, False),
        (ALSA_DEVICE, "Scarlett 2i2 USB: Audio #1 (hw:2,1)", "ALSA", True),
        (ALSA_DEVICE, "iec958", "ALSA", True),
        (ALSA_DEVICE, "my_amplifier", "ALSA", True),
        (ALSA_DEVICE, "system", "JACK Audio Connection Kit", True),
        (ALSA_DEVICE, "HDA Intel PCH: ALC892 Analog (hw:0,0)", "ALSA", False),
    ],
)
def test_other_drivers_of_the_test_card_are_recognised(device, name, host_api, expected):
    assert Output(name, host_api).may_reach([device]) is expected


@pytest.mark.parametrize("device", ["ASIO4ALL v2 [ASIO]", WASAPI_DEVICE])
def test_unverified_output_is_limited_to_sweep_level(qtbot, open_window, monkeypatch, device):
    played = []
    monkeypatch.setattr(Player, "_run_subprocess", lambda _, arguments, data, *rest: played.append(data))
    operator = OperatorDriver(qtbot, open_window())
    operator.run_test("RUB-1")
    context = operator.context
    context.store.calibrations.add_profile(CalibrationProfile(device=device, output_volts_at_full_scale=30))
    context.settings.setValue(OUTPUT_SETTING, f'["Speakers (Realtek Audio)", "{WASAPI}"]')
    operator.press_key(Qt.Key.Key_F5)
    operator.wait_until(lambda: bool(played))
    expected = PLAYBACK_PEAK if device == WASAPI_DEVICE else context.recipe.sweep.level_vrms / 30
    assert np.abs(np.frombuffer(played[0], np.float32)).max() == pytest.approx(expected)
