import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.common.errors import StationError
from station.microphone_array.array import read_array
from tests.station.direction.sound_fields import (
    NONUNIFORM_ARRAY,
    generate_plane_wave,
    generate_white_noise,
    write_array_file,
    write_recording,
)

SAMPLES = generate_plane_wave(generate_white_noise(4000), NONUNIFORM_ARRAY, 64)


@pytest.fixture
def run_find(buzzline, tmp_path):
    def run_command(*arguments, positions_m=NONUNIFORM_ARRAY):
        return buzzline("direction", "find", *arguments, "--array", write_array_file(tmp_path, positions_m), "--json")

    return run_command


def write_mono_files(directory, samples):
    return [write_recording(directory / f"mic{number}.wav", channel) for number, channel in enumerate(samples, 1)]


def test_each_multichannel_file_is_a_recording(run_find, tmp_path):
    samples_by_name = {
        "a": SAMPLES,
        "silent": 0 * SAMPLES,
        "b": generate_plane_wave(generate_white_noise(4000), NONUNIFORM_ARRAY, 151),
    }
    paths = [write_recording(tmp_path / f"{name}.wav", sound) for name, sound in samples_by_name.items()]
    result = run_find(*paths, "--method", "MUSIC")
    assert (result.status, result.get_column("file")) == (0, list(map(str, paths)))
    assert result.get_column("azimuth_deg") == [pytest.approx(64, abs=0.5), None, pytest.approx(151, abs=0.5)]
    assert np.argmax(result.rows[0]["strength"]) == 64


def test_mono_files_are_one_recording_in_the_order_given(run_find, tmp_path):
    paths = write_mono_files(tmp_path, SAMPLES)
    assert run_find(*paths).get_column("azimuth_deg") == [pytest.approx(64, abs=0.5)]
    assert run_find(*paths[::-1], positions_m=NONUNIFORM_ARRAY[::-1]).get_column("azimuth_deg") == [
        pytest.approx(64, abs=0.5)
    ]


def test_numbered_files_are_sorted_numerically(run_find, tmp_path):
    positions_m = [0.03 * number for number in range(12)]
    paths = write_mono_files(tmp_path, generate_plane_wave(generate_white_noise(4000), positions_m, 64))
    assert run_find(*sorted(paths), positions_m=positions_m).get_column("files") == [list(map(str, paths))]


def test_file_sample_rate_overrides_the_array_file(run_find, tmp_path):
    result = run_find(
        write_recording(
            tmp_path / "a.wav", generate_plane_wave(generate_white_noise(9000), NONUNIFORM_ARRAY, 64, 44_100), 44_100
        )
    )
    assert result.get_column("azimuth_deg") == [pytest.approx(64, abs=0.5)]
    assert "44100 Hz" in result.err


def test_dead_microphone_is_reported_and_can_be_excluded(run_find, tmp_path):
    dead = SAMPLES * [[1], [1], [0], [1]]
    path = write_recording(tmp_path / "a.wav", dead)
    result = run_find(path)
    assert (result.status, result.out) == (2, "")
    assert "Microphone 3 has no signal" in result.err
    assert "mic3.wav is silent" in run_find(*write_mono_files(tmp_path, dead)).err
    assert run_find(path, "--without", 3).get_column("azimuth_deg") == [pytest.approx(64, abs=0.5)]
    assert "Microphone 3 has no signal" in run_find(path, "--without", 1).err
    assert "no microphone 5" in run_find(path, "--without", 5).err


def test_incompatible_files_are_reported_and_the_rest_are_processed(run_find, tmp_path):
    good, paths = write_recording(tmp_path / "good.wav", SAMPLES), write_mono_files(tmp_path, SAMPLES)
    result = run_find(write_recording(tmp_path / "three.wav", SAMPLES[:3]), tmp_path / "lost.wav", good)
    assert (result.status, result.get_column("file")) == (2, [str(good)])
    assert "three.wav has 3, and the array has 4" in result.err
    assert "lost.wav" in result.err
    assert "there are 3 mono files" in run_find(*paths[:3]).err
    assert "given twice" in run_find(*paths[:3], paths[0]).err
    assert "lost.wav" in run_find(*paths[:3], tmp_path / "lost.wav").err
    assert (
        "not recorded together"
        in run_find(*paths[:3], write_recording(tmp_path / "long.wav", generate_white_noise(9000))).err
    )
    assert "too short" in run_find(write_recording(tmp_path / "empty.wav", SAMPLES[:, :0])).err


def test_polar_plots_are_saved_as_an_image(run_find, tmp_path, qapp):
    from PySide6.QtGui import QImage

    assert (
        run_find(
            *(write_recording(tmp_path / f"{name}.wav", SAMPLES) for name in "ab"), "--picture", tmp_path / "p.png"
        ).status
        == 0
    )
    picture = QImage(str(tmp_path / "p.png"))
    assert picture.width() > 3 * picture.height() > 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("positions_m = [0, 50, 100]", "give metres"),
        ("positions_m = [0,05, 0,10]", "not valid TOML"),
        ("positions_m = [0, 0.1, 0]", "microphones 1 and 3 have the same position"),
        ("positions_m = [[0, 0], [0.1, 0]]", "one number per microphone"),
        ("positions_m = [0.1]", "two microphones or more"),
        ("positions_m = [0, nan]", "finite"),
        ("position_m = [0, 0.1]", "Did you mean positions_m"),
    ],
)
def test_invalid_array_file_reports_the_cause(tmp_path, line, message):
    (tmp_path / "a.toml").write_text(f"sample_rate_hz = 16000\n{line}")
    with pytest.raises(StationError, match=message):
        read_array(tmp_path / "a.toml")


@given(st.lists(st.floats() | st.floats(-1, 1), max_size=5))
def test_positions_are_read_unchanged_or_rejected(tmp_path, positions_m):
    try:
        array = read_array(write_array_file(tmp_path, positions_m))
    except StationError:
        return
    assert array.positions_m == tuple(positions_m)
    assert np.diff(np.sort(positions_m)).min() >= 0.001


def test_training_without_the_deep_extra_names_it(buzzline, tmp_path, monkeypatch):
    monkeypatch.setattr("station.common.extras.find_spec", lambda _: None)
    result = buzzline("direction", "train", "--array", write_array_file(tmp_path), "--out", tmp_path / "m.h5")
    assert result.status == 2
    assert "extra 'deep'" in result.err
