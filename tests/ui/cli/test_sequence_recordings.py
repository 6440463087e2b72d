import numpy as np
import pytest
import soundfile

from station.analysis.clock_drift import remove_drift
from station.analysis.sequence_audio import generate_sequence_signal, split_recording
from station.common.errors import StationError
from station.domain.recipe_file import dump_recipe, validate_recipe
from station.domain.take import Take
from tests.station.sequences import SEQUENCE, SEQUENCE_TOML, STEP_NAMES, record_signal

TONE_STEP = {"name": "tone", "tone": {"frequency_hz": 150, "duration_s": 0.3, "level_vrms": 1}}


@pytest.fixture
def recipe_file(tmp_path):
    (path := tmp_path / "sequence.toml").write_text(SEQUENCE_TOML)
    return path


@pytest.fixture
def stimulus(buzzline, recipe_file, tmp_path):
    buzzline("sweep", recipe_file, "--out", tmp_path / "stimulus.wav")
    return soundfile.read(tmp_path / "stimulus.wav", dtype="float32")[0]


def write_recording(path, samples):
    soundfile.write(path, samples, 48_000, "PCM_24")
    return path


def test_the_stimulus_file_has_each_step_at_its_level_with_silent_pauses(stimulus):
    edges = np.round(48_000 * np.cumsum([0.2, 0.15, 0.2, 0.15, 0.3])).astype(int)
    assert stimulus.size == edges[-1]
    peaks = [np.abs(part).max() for part in np.split(stimulus, edges[:-1])]
    assert peaks == pytest.approx([0.25, 0, 1, 0, 0.5], abs=1e-3)


def test_a_recording_of_the_sequence_is_one_unit(buzzline, recipe_file, stimulus, tmp_path):
    good = write_recording(tmp_path / "good.wav", record_signal(stimulus, delay=70_000, tail=30_000))
    # H2 grows with the level: -38 dB in the quiet step, -26 dB in the loud one and -32 dB in the last.
    bad = write_recording(tmp_path / "bad.wav", record_signal(stimulus, h2_ratio=0.05, delay=0))
    cut = write_recording(tmp_path / "cut.wav", record_signal(stimulus)[:30_000])
    output = buzzline("judge", recipe_file, good, bad, cut, "--log", "--json")
    assert output.get_column("verdict") == ["pass", "fail", "retest"]
    assert [[step["verdict"] for step in steps] for steps in output.get_column("steps")] == [
        ["pass", "pass", "pass"],
        ["pass", "fail", "pass"],
        ["pass", "pass", "retest"],
    ]
    paths = buzzline("units", "--json").get_column("path")
    assert buzzline("judge", recipe_file, *paths, "--json").get_column("steps") == output.get_column("steps")

    curves = buzzline("analyse", bad, "--recipe", recipe_file, "--json")
    assert curves.get_column("step") == STEP_NAMES
    assert [round(np.median(row["h2"]["db"])) for row in curves.get_column("curves")] == [-38, -26, -32]

    (sheet := tmp_path / "labels.csv").write_text("file,label,serial\ngood.wav,good,G\nbad.wav,bad,B\n")
    assert [buzzline("import", recipe_file, sheet, "--json").get_column("labelled") for _ in range(2)] == [[2], [0]]
    assert buzzline("units", "--json").get_column("label").count(None) == 1


@pytest.mark.parametrize("delay", [0, 5_000, 200_000])
@pytest.mark.parametrize("step_indices", [(0, 1, 2), (1, 0), (3, 2), (3, 4)])
def test_each_step_is_found_at_any_delay_and_drift(delay, step_indices):
    steps = [*dump_recipe(SEQUENCE)["steps"], TONE_STEP, TONE_STEP | {"name": "second tone"}]
    recipe = validate_recipe({"name": "test", "steps": [steps[index] for index in step_indices]}, "test")
    samples = remove_drift(record_signal(-generate_sequence_signal(recipe), delay=delay + 2000, tail=20_000), 900)
    for take in split_recording(Take(48_000, samples), recipe):
        onset_s = np.argmax(np.abs(take.microphone) > 0.02) / 48_000
        assert onset_s == pytest.approx(0.045, abs=0.012)


def test_a_recording_of_two_units_is_refused(stimulus):
    with pytest.raises(StationError, match="more than once"):
        split_recording(Take(48_000, np.tile(record_signal(stimulus), 2)), SEQUENCE)


@pytest.mark.parametrize("size", [0, 1, 100_000])
def test_a_recording_without_the_sequence_is_a_retest(buzzline, recipe_file, tmp_path, size):
    path = write_recording(tmp_path / "noise.wav", 1e-4 * np.random.default_rng(0).standard_normal(size))
    assert buzzline("judge", recipe_file, path, "--json").get_column("verdict") == ["retest"]
