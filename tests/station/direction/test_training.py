import subprocess
import sys

import h5py
import numpy as np
import pytest

from station.common.errors import StationError
from station.direction import model_file, network, training
from station.direction.estimation import find_bearing
from station.direction.examples import DirectionExamples, ExampleGenerator
from station.direction.model import decode_bearing
from station.direction.model_file import load_model, save_model
from station.direction.rooms import read_room
from station.microphone_array.array import LineArray
from tests.station.direction.sound_fields import (
    NONUNIFORM_ARRAY,
    RATE_HZ,
    generate_diffuse_field,
    generate_plane_wave,
    generate_white_noise,
    write_array_file,
    write_recording,
)

ARRAY = LineArray(positions_m=NONUNIFORM_ARRAY, sample_rate_hz=RATE_HZ)
SMALL_CONFIG = network.TrainingConfig(hidden_sizes=(48, 48), pretraining_epochs=3, learning_rate=0.03)


def write_recordings(directory, angles, get_label=lambda angle: angle):
    for angle in angles:
        write_recording(
            directory / f"{get_label(angle)}deg" / "take.wav",
            generate_plane_wave(generate_white_noise(RATE_HZ, seed=angle), NONUNIFORM_ARRAY, angle),
        )
    return directory


@pytest.fixture(scope="module")
def model_path(tmp_path_factory):
    """A model trained on recordings every 20 degrees and a few simulated rooms."""
    directory, steps = tmp_path_factory.mktemp("direction"), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "TrainingConfig", lambda: SMALL_CONFIG)
        patch.setattr("station.common.parallel.MAX_WORKERS", 1)
        training.train_direction_model(
            ARRAY,
            directory / "m.h5",
            lambda *step: steps.append(step),
            recordings=write_recordings(directory / "recordings", range(10, 180, 20)),
            count=800,
        )
    assert [stage for done, total, stage in steps if done == total] == [
        training.READING,
        training.SIMULATING,
        training.TRAINING,
    ]
    return directory / "m.h5"


def test_model_interpolates_azimuths_and_validates_array_and_rate(model_path):
    model = load_model(model_path)
    for true_deg, rate_hz in ((42, 16_000), (81, 44_100), (118, 48_000)):
        samples = generate_plane_wave(
            generate_white_noise(rate_hz, seed=1), NONUNIFORM_ARRAY, true_deg, rate_hz
        ) + 0.2 * generate_white_noise(4, rate_hz, seed=2)
        assert find_bearing(samples, rate_hz, NONUNIFORM_ARRAY, model.estimate_bearing).azimuth_deg == pytest.approx(
            true_deg, abs=4
        )
    for sound in (generate_white_noise(4, RATE_HZ), generate_diffuse_field(NONUNIFORM_ARRAY)):
        assert find_bearing(sound, RATE_HZ, NONUNIFORM_ARRAY, model.estimate_bearing).azimuth_deg is None

    model.check_array(tuple(position_m + 1 for position_m in NONUNIFORM_ARRAY))
    for other in (NONUNIFORM_ARRAY[:3], NONUNIFORM_ARRAY[::-1], (-0.11, 0.035, 0.08, 0.12)):
        with pytest.raises(StationError, match="another array"):
            find_bearing(generate_white_noise(len(other), 900), RATE_HZ, other, model.estimate_bearing)
    with pytest.raises(StationError, match="16000 Hz or more"):
        find_bearing(generate_white_noise(4, 900), 8000, NONUNIFORM_ARRAY, model.estimate_bearing)


def test_a_model_is_plain_hdf5_and_runs_without_the_extra(model_path, tmp_path):
    with h5py.File(model_path) as file:
        assert (file.attrs["format_version"], file["layer_3/weights"].shape) == (1, (48, 182))
    script = (
        "import sys; sys.modules.update(jax=None, optax=None, pyroomacoustics=None); import ui.cli.main as m; m.main()"
    )
    sound = write_recording(
        tmp_path / "a.wav", generate_plane_wave(generate_white_noise(RATE_HZ), NONUNIFORM_ARRAY, 70)
    )
    arguments = ["direction", "find", sound, "--array", write_array_file(tmp_path), "--model", model_path]
    output = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    ).stdout
    assert float(output.split(": ")[-1].split()[0]) == pytest.approx(70, abs=4)


def test_corrupt_foreign_and_newer_files_are_rejected(model_path, tmp_path, monkeypatch):
    (tmp_path / "truncated.h5").write_bytes(model_path.read_bytes()[:-1])
    for name, value in (("KIND", "judge"), ("FORMAT_VERSION", 2)):
        model = load_model(model_path)
        with monkeypatch.context() as patch:
            patch.setattr(model_file, name, value)
            save_model(model, tmp_path / f"{name}.h5")
    for name, cause in (
        ("truncated", "corrupt"),
        ("KIND", "not a direction model"),
        ("FORMAT_VERSION", "newer version"),
        ("missing", "no model"),
    ):
        with pytest.raises(StationError, match=cause):
            load_model(tmp_path / f"{name}.h5")


def test_rotated_examples_match_their_azimuth():
    """A source rotated in the STFT must give the same features as a source at that azimuth."""
    click, generator = np.eye(1, 256, 100)[0], ExampleGenerator(NONUNIFORM_ARRAY, RATE_HZ)
    rotated = generator.generate_in_room(generate_plane_wave(click, NONUNIFORM_ARRAY, 60), 60, 25, 40, seed=0)
    grid = np.arange(30, 91, 2)
    unrotated = DirectionExamples.from_parts(
        generator.generate_in_room(generate_plane_wave(click, NONUNIFORM_ARRAY, angle), angle, 0, 3, 5)
        for angle in grid
    )
    normalised = unrotated.inputs / np.linalg.norm(unrotated.inputs, axis=1, keepdims=True)
    nearest = unrotated.azimuths_deg[(rotated.inputs @ normalised.T).argmax(axis=1)]
    assert np.ptp(rotated.azimuths_deg) > 35
    assert np.median(np.abs(nearest - rotated.azimuths_deg)) < 2


def test_the_last_class_means_no_direction():
    assert decode_bearing(np.append(np.full(181, 0.4 / 181), 0.6)).azimuth_deg is None


def test_invalid_input_is_rejected_before_training(tmp_path):
    def get_error_message(array=ARRAY, output_path=tmp_path / "m.h5", **options):
        with pytest.raises(StationError) as caught:
            training.train_direction_model(array, output_path, lambda *_: None, count=200, **options)
        return str(caught.value)

    assert "4 to 12" in get_error_message(LineArray(positions_m=(0, 0.1), sample_rate_hz=RATE_HZ))
    assert "is not a direction model" in get_error_message(output_path=write_array_file(tmp_path))
    assert "two angles" in get_error_message(recordings=write_recordings(tmp_path / "one", [30]))
    assert "no angle" in get_error_message(recordings=write_recordings(tmp_path / "out_of_range", [30, 270]))
    assert "do not match their directory names" in get_error_message(
        recordings=write_recordings(tmp_path / "mirrored", [30, 60], lambda angle: 180 - angle)
    )
    assert not (tmp_path / "m.h5").exists()


def test_source_outside_room_or_inside_array_is_rejected(tmp_path):
    text = "size_m = [5, 4, 3]\ncentre_m = [2, 1, 1]\nreflection = 0.9\nfloor_reflection = 0.9\ndistance_m = "
    for distance_m, cause in ((2.5, "outside the room"), (0.1, "inside the array")):
        (tmp_path / "room.toml").write_text(f"{text}{distance_m}")
        with pytest.raises(StationError, match=cause):
            read_room(tmp_path / "room.toml", NONUNIFORM_ARRAY)
