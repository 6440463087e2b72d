import pytest

from station.common.errors import StationError
from station.domain.recipe import describe_stimuli
from station.domain.recipe_file import dump_recipe, format_recipe, parse_recipe

EXTERNAL = 'playback = { mode = "external" }'


def parse_sweep_recipe(level, *lines):
    sweep = f"sweep = {{ start_hz = 100, stop_hz = 8000, duration_s = 0.5, {level} }}"
    return parse_recipe("\n".join(['name = "x"', sweep, *lines]), "test")


def test_external_recipe_round_trips_without_volts():
    recipe = parse_sweep_recipe("level_dbfs = -6, level_profile = [[100, 6], [1000, 0]]", EXTERNAL)
    assert parse_recipe(format_recipe(recipe), "test") == recipe
    assert "level_vrms" not in format_recipe(recipe)
    assert describe_stimuli(recipe.steps).startswith("100-8000 Hz in 0.5 s at -6 dB FS, sampled at 48000 Hz")
    assert recipe.loudest_stimulus.max_level == pytest.approx(1)


def test_station_playback_adds_no_keys():
    recipe = parse_sweep_recipe("level_vrms = 1.5", 'playback = { mode = "station" }')
    assert "playback" not in dump_recipe(recipe)
    assert [*recipe.sweep.model_dump()] == ["start_hz", "stop_hz", "duration_s", "level_vrms", "sample_rate_hz"]


@pytest.mark.parametrize(
    ("level", "lines", "expected_text"),
    [
        ("level_vrms = 1", [EXTERNAL], "give level_dbfs instead"),
        ("level_dbfs = -6", [], "level_dbfs needs playback.mode"),
        ("level_dbfs = -6, level_vrms = 1", [EXTERNAL], "give either level_vrms"),
        ("level_dbfs = -6, level_profile = [[100, 7], [1000, 0]]", [EXTERNAL], r"\+1 dB FS"),
        ("level_dbfs = -6", [EXTERNAL, "cycle.max_level_vrms = 2"], "cycle.max_level_vrms needs the station's"),
        ("level_dbfs = -6", [EXTERNAL, "checks.connection = {}"], "checks.connection needs the station's"),
        ("level_dbfs = -6", [EXTERNAL, "channels.loopback = 2"], "channels.loopback needs the station's"),
        ("level_dbfs = -6", ['playback.mode = "device"'], "device is missing"),
        ("level_dbfs = -6", ['playback = { mode = "external", device = "USB" }'], "device needs mode"),
    ],
)
def test_invalid_playback_settings_are_refused(level, lines, expected_text):
    with pytest.raises(StationError, match=expected_text):
        parse_sweep_recipe(level, *lines)
