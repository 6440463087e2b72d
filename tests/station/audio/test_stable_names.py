"""A card keeps its name, and so its calibration, when the system renames it."""

import shutil
import sys

import pytest

from calibration.profile import CalibrationProfile
from station.audio.card import registry
from station.audio.card.registry import assign_stable_names
from station.common.errors import StationError
from station.store.profiles import list_calibrated_names, load_device_profile


@pytest.fixture(autouse=True)
def private_registry(tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path))


@pytest.fixture
def connect_cards(tmp_path, monkeypatch):
    """A function that builds sysfs for (card index, USB port, serial) tuples and returns the cards' system names."""
    if sys.platform == "win32":
        pytest.skip("sysfs needs symbolic links")
    sysfs = tmp_path / "sys"
    monkeypatch.setattr(registry, "SYSFS_SOUND_DIRECTORY", sysfs / "sound")

    def build_sysfs(*cards):
        shutil.rmtree(sysfs, ignore_errors=True)
        for index, port, serial in cards:
            interface, card = sysfs / port / f"{port}:1.0", sysfs / "sound" / f"card{index}"
            for directory in (interface, card):
                directory.mkdir(parents=True)
            (interface / "modalias").write_text("usb:v1235p8210\n")
            if serial:
                (interface.parent / "serial").write_text(f"{serial}\n")
            (card / "device").symlink_to(interface)
        return [format_alsa_name(index) for index, _, _ in cards]

    return build_sysfs


def format_alsa_name(index, suffix=""):
    return f"Scarlett 2i2 USB: Audio (hw:{index},0){suffix} [ALSA]"


def format_wasapi_name(prefix="", suffix=""):
    return f"Line ({prefix}USB Audio CODEC) + Speakers ({prefix}USB Audio CODEC){suffix} [Windows WASAPI]"


def test_a_windows_card_keeps_its_name_on_another_port():
    others = ["Fireface UCX [ASIO]", "In (Realtek) + Out (Realtek) [Windows WASAPI]"]
    for prefix in ("", "4- ", "12- ", ""):
        assert assign_stable_names([*others, format_wasapi_name(prefix)]) == [*others, format_wasapi_name()]


def test_identical_windows_cards_never_take_each_others_name():
    first, second, moved = (format_wasapi_name(prefix) for prefix in ("", "2- ", "3- "))
    assert assign_stable_names([first, second]) == [first, second]
    assert assign_stable_names([second], [first]) == [second]
    assert assign_stable_names([moved], [first]) == [moved]


def test_a_second_card_on_the_first_ones_old_port_gets_a_new_name():
    original, moved = format_wasapi_name(), format_wasapi_name("4- ")
    assign_stable_names([original])
    assign_stable_names([moved])
    assert assign_stable_names([original, moved]) == [format_wasapi_name(suffix=" #2"), original]


@pytest.mark.parametrize("serial", ["A", ""])
def test_an_alsa_card_keeps_its_name_at_another_index_and_port(connect_cards, serial):
    names = assign_stable_names(connect_cards((1, "1-1", serial)))
    assert assign_stable_names(connect_cards((3, "1-4", serial))) == names == [format_alsa_name(1)]


@pytest.mark.parametrize("serials", [("A", "B"), ("", ""), ("0001", "0001")])
def test_identical_alsa_cards_keep_their_names_when_their_indexes_swap(connect_cards, serials):
    names = assign_stable_names(connect_cards((1, "1-1", serials[0]), (2, "1-2", serials[1])))
    assert assign_stable_names(connect_cards((2, "1-1", serials[0]), (1, "1-2", serials[1]))) == names
    assert assign_stable_names(connect_cards((1, "1-2", serials[1])), names[:1]) == names[1:]


def test_a_spare_with_another_serial_does_not_take_the_name(connect_cards):
    names = assign_stable_names(connect_cards((1, "1-1", "A")))
    assert assign_stable_names(connect_cards((1, "1-1", "B")), names) == [format_alsa_name(1, " #2")]


def test_a_card_that_portaudio_omits_while_in_use_keeps_its_name(connect_cards):
    assign_stable_names(connect_cards((1, "1-1", "")))
    _, new_card = connect_cards((1, "1-1", ""), (2, "1-2", ""))
    assert assign_stable_names([new_card]) == [new_card]


def test_calibration_that_predates_the_registry_is_matched(store):
    calibrated, connected = format_wasapi_name(), format_wasapi_name("4- ")
    store.calibrations.add_profile(CalibrationProfile(device=calibrated, output_volts_at_full_scale=4))
    assert assign_stable_names([connected]) == [connected]
    assert assign_stable_names([connected], list_calibrated_names(store.root)) == [calibrated]
    load_device_profile(store, calibrated)[0].check_usable(calibrated)
    assert assign_stable_names([format_wasapi_name("5- "), connected], [calibrated])[1] == calibrated


def test_card_cannot_use_the_calibration_of_an_absent_identical_card(store):
    absent, connected = format_wasapi_name(), format_wasapi_name("2- ")
    for device, volts in ((absent, 4), (connected, 30)):
        store.calibrations.add_profile(CalibrationProfile(device=device, output_volts_at_full_scale=volts))
    assign_stable_names([connected], [absent])  # opening a device does not consult the store
    with pytest.raises(StationError, match=r"not connected. An identical card.*\(2- "):
        load_device_profile(store, absent)
    assert assign_stable_names([connected], list_calibrated_names(store.root)) == [connected]
    assert load_device_profile(store, connected)[0].output_volts_at_full_scale == 30


def test_a_corrupt_registry_is_an_error(tmp_path):
    assign_stable_names([format_wasapi_name()])
    next(tmp_path.rglob("names.json")).write_text("{")
    with pytest.raises(StationError, match=r"Cannot read .*names\.json"):
        assign_stable_names([format_wasapi_name()])
