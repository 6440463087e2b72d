import pytest

from station.audio.devices import get_simulated_profile
from station.common.errors import StationError
from station.diagnostics.readiness_checks import check_calibrations, check_recipes
from station.recipe_editing.transfer import find_calibration_incompatibilities
from station.sequencer.run_calibration import load_recipe_profile
from station.store.profiles import apply_channels, get_default_channels, save_manual_calibration
from tests.station.external_recipes import make_external_recipe

ALSA_CARD = "UMC404: USB Audio (hw:1,0) [ALSA]"
WASAPI_CARD = "Line In (UMC404) + Speakers (UMC404) [Windows WASAPI]"


@pytest.mark.parametrize(
    ("card", "output"),
    [
        (ALSA_CARD, ALSA_CARD),
        (ALSA_CARD, "UMC404: USB Audio #1 (hw:1,1) [ALSA]"),
        (WASAPI_CARD, "Speakers (2- UMC404) [Windows WASAPI]"),
        ("Fireface UCX [ASIO]", "Analog (1+2) (RME Fireface UCX) [Windows WASAPI]"),
    ],
)
def test_the_measurement_card_is_refused_as_playback_device(store, card, output):
    with pytest.raises(StationError, match="may be an output of the test card"):
        load_recipe_profile(store, make_external_recipe(device=output), card)


@pytest.mark.parametrize(
    ("amplifier_card", "card", "output"),
    [
        (ALSA_CARD, ALSA_CARD, "bluealsa [ALSA]"),
        (WASAPI_CARD, "Microphone (UMIK-1) [Windows WASAPI]", "Speakers (UMC404) [Windows WASAPI]"),
    ],
)
def test_an_output_is_refused_once_it_may_reach_a_calibrated_amplifier(store, amplifier_card, card, output):
    recipe = make_external_recipe(device=output)
    assert load_recipe_profile(store, recipe, card) == (None, None)
    save_manual_calibration(store, amplifier_card, output_volts=10)
    with pytest.raises(StationError, match="may be an output of the test card"):
        load_recipe_profile(store, recipe, card)


def test_a_separate_output_is_accepted_beside_an_amplifier(store):
    save_manual_calibration(store, WASAPI_CARD, output_volts=10)
    recipe = make_external_recipe(device="Headphones (WH-1000XM4) [Windows WASAPI]")
    assert load_recipe_profile(store, recipe, WASAPI_CARD) == (None, None)


def test_the_playback_channel_does_not_discard_the_cards_voltage_calibration():
    recipe = make_external_recipe(device="dongle", channels={"output": 2})
    profile = get_simulated_profile().copy_with(device=ALSA_CARD, channels={"output": 1, "microphone": 1})
    edited_profile = apply_channels(profile, get_default_channels(ALSA_CARD, profile, recipe))
    assert edited_profile.output_volts_at_full_scale == profile.output_volts_at_full_scale
    assert list(find_calibration_incompatibilities(recipe, profile)) == []


def test_diagnostics_need_no_calibration_and_report_the_measurement_card_as_playback_device(store):
    recipe = make_external_recipe(device=ALSA_CARD)
    assert ["needs no output calibration" in result.text for result in check_calibrations(store, None, recipe)] == [
        True
    ]
    assert any("test card" in result.text for result in check_recipes(store, ALSA_CARD, recipe))
