import threading
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from station.audio.files import read_take
from station.direction import bearing_log
from station.direction.bearing_log import BEARING, compute_bearing_details, is_noise_retest
from station.direction.estimation import find_bearing
from station.domain.recipe import MicrophoneArray, Recipe
from station.domain.step import Step
from station.domain.stimuli import Sweep, Tone
from station.sequencer.batch import judge_files
from station.sequencer.sequencer import TestSequencer
from station.simulator.ambient_noise import BEARINGS_DEG, EVENT_KINDS, AmbientNoise
from station.simulator.hardware import SIMULATED
from station.simulator.line import SimulatedLine
from station.store.takes import TakeFilter

ARRAY = MicrophoneArray(channels=(6, 3, 4, 5), positions_m=(0, 0.04, 0.1, 0.18))
OPEN_ENCLOSURE = AmbientNoise(enclosure_loss_db=0, steady_db_spl=35)


@pytest.fixture
def recipe(phone):
    return phone.model_copy(update={"array": ARRAY})


@pytest.fixture
def line(recipe):
    return SimulatedLine(recipe.sweep, array=ARRAY)


def test_array_does_not_change_other_channels(line):
    takes = [
        simulated_line.simulate_take(line.make_unit(1), event="horn")
        for simulated_line in (line, replace(line, array=None))
    ]
    assert takes[0].array.shape == (4, takes[0].microphone.size)
    assert takes[1].array is None
    np.testing.assert_equal(takes[0].channels, takes[1].channels)


@pytest.mark.parametrize("ambient", [AmbientNoise(), OPEN_ENCLOSURE])
@pytest.mark.parametrize("event", EVENT_KINDS)
def test_bearing_matches_simulated_source(recipe, line, event, ambient):
    unit = line.make_unit(2, "rub", 35)
    details = compute_bearing_details(recipe, replace(line, ambient=ambient).simulate_take(unit, event=event))
    assert details["azimuth_deg"] == pytest.approx(line.draw_bearing(unit, 0, event), abs=1)


def test_bearing_uses_the_stimulus_of_the_given_step(recipe):
    falling = Sweep(start_hz=8000, stop_hz=100, duration_s=0.5, level_vrms=1.5, level_profile=((800, 0), (2000, -10)))
    tone = Tone(frequency_hz=500, duration_s=0.3, level_vrms=1)
    steps = (Step(name="tone", tone=tone), Step(name="falling", sweep=falling))
    sequence = Recipe(name="sequence", steps=steps, channels=recipe.channels, array=ARRAY)
    line = SimulatedLine(falling, array=ARRAY, ambient=OPEN_ENCLOSURE)
    unit = line.make_unit(2, "rub", 35)
    take = line.simulate_take(unit, event="horn")
    details = compute_bearing_details(sequence, take, 1)
    assert details["azimuth_deg"] == pytest.approx(line.draw_bearing(unit, 0, "horn"), abs=1)
    assert compute_bearing_details(sequence, take, 0) is None
    assert compute_bearing_details(sequence, line.simulate_take(unit, event=None), 1) is None


def test_unit_sound_gives_no_noise_bearing(recipe, line):
    take = replace(line, ambient=OPEN_ENCLOSURE).simulate_take(line.make_unit(3, "buzz", 40), event=None)
    assert find_bearing(take.array, take.rate_hz, ARRAY.positions_m).azimuth_deg == pytest.approx(100, abs=2)
    assert compute_bearing_details(recipe, take) is None


def test_dead_microphone_is_reported_and_excluded(recipe, line):
    take = line.simulate_take(line.make_unit(4), event="air_gun")
    take.array[0] = 0
    details = compute_bearing_details(recipe, take)
    assert (details["dead_channels"], details["azimuth_deg"]) == ([6], pytest.approx(125, abs=3))


def run_until_noise_retest(sequencer):
    """Test units until one gets a retest for noise, and return that take's record."""
    repeats = []
    for number in range(20):
        sequencer.run(f"good-gun-{number}", on_repeat=repeats.append)
        if repeats:
            return repeats[0].record
    raise AssertionError("no retest for noise within 20 units")


def test_bearing_does_not_block_verdict_and_is_flushed_on_close(trained_store, recipe, monkeypatch):
    release_event, earlier_events = threading.Event(), trained_store.events.find_events(kinds=[BEARING])
    monkeypatch.setattr(
        bearing_log,
        "compute_bearing_details",
        lambda *arguments: release_event.wait(60) and compute_bearing_details(*arguments),
    )
    with TestSequencer.open(trained_store, recipe, SIMULATED) as sequencer:
        record = run_until_noise_retest(sequencer)
        assert not trained_store.events.find_events(record.id, [BEARING])
        release_event.set()
    (event,) = trained_store.events.find_events(kinds=[BEARING])[len(earlier_events) :]
    assert event.subject == record.id
    assert event.details["azimuth_deg"] == pytest.approx(BEARINGS_DEG["air_gun"][0], abs=3)
    assert 0.6 < event.details["confidence"] <= 1


def test_bearing_error_is_logged_and_testing_continues(trained_store, recipe, monkeypatch, caplog):
    monkeypatch.setattr(bearing_log, "compute_bearing_details", lambda *_: 1 / 0)
    with TestSequencer.open(trained_store, recipe, SIMULATED) as sequencer:
        record = run_until_noise_retest(sequencer)
    assert f"No bearing was recorded for the take {record.id}" in caplog.text


def test_batch_logs_bearing_only_for_file_with_array_channels(trained_store, recipe, line, tmp_path):
    take = replace(line, ambient=AmbientNoise(event_db_spl=(100, 100))).simulate_take(
        line.make_unit(5), event="air_gun"
    )
    columns = np.column_stack([take.microphone, take.ambient, *take.array[[1, 2, 3, 0]]])
    paths = [tmp_path / "WITH_ARRAY.wav", tmp_path / "WITHOUT_ARRAY.wav"]
    for path, count in zip(paths, (6, 2), strict=True):
        soundfile.write(path, columns[:, :count], take.rate_hz, "FLOAT")
    np.testing.assert_array_equal(read_take(paths[0], recipe.channels, ARRAY).array, take.array)
    assert all(map(is_noise_retest, judge_files(trained_store, recipe, paths, device=SIMULATED, log=True)))
    with_array, without_array = (trained_store.takes.find_latest_take(TakeFilter(serial=path.stem)) for path in paths)
    assert trained_store.events.find_events(with_array.id, [BEARING])[0].details["azimuth_deg"] == pytest.approx(
        125, abs=3
    )
    assert not trained_store.events.find_events(without_array.id, [BEARING])
