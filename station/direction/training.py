"""Training of a direction model for one array: in random simulated rooms, in one specified room, or on recordings."""

import re
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from station.audio.files import find_audio_files
from station.common.errors import StationError
from station.common.extras import require_extra
from station.common.parallel import ProgressCallback, map_in_order
from station.direction.covariance import compute_stft
from station.direction.estimation import is_silent
from station.direction.examples import DirectionExamples, ExampleGenerator
from station.direction.model import DirectionModel
from station.direction.model_file import check_writable, save_model
from station.direction.recordings import RecordingFiles, group_recording_files, read_array_recording
from station.direction.rooms import RATE_HZ, Room, Scene, create_random_scene, simulate_impulse_response
from station.direction.steering import estimate_with_srp_phat
from station.microphone_array.array import LineArray

MICROPHONE_COUNT_RANGE = range(4, 13)
DEFAULT_EXAMPLE_COUNT = 18_000
NOISE_ONLY_FRACTION = 0.04
EXAMPLES_PER_ROOM, ROTATION_DEG = 6, 8  # rotation keeps the network from overfitting a room
KNOWN_ROOM_STEPS, KNOWN_ROOM_DECAY_DB = 360, 20
RECORDED_FRACTION = 0.7  # simulated rooms make up the rest, and cover the angles that were not recorded
MAX_ROTATION_DEG = 15
MIN_CONFIDENCE, MAX_LABEL_ERROR_DEG = 0.6, 20

SIMULATING, READING, TRAINING = "Simulating rooms", "Reading recordings", "Training"


def train_direction_model(
    array: LineArray,
    output_path: Path,
    on_progress: ProgressCallback,
    *,
    room: Room | None = None,
    recordings: Path | None = None,
    count: int = DEFAULT_EXAMPLE_COUNT,
    seed: int = 0,
) -> None:
    if len(array.positions_m) not in MICROPHONE_COUNT_RANGE:
        raise StationError(
            t"Training is for {MICROPHONE_COUNT_RANGE[0]} to {MICROPHONE_COUNT_RANGE[-1]} microphones, "
            t"and this array has {len(array.positions_m)}. Use a method that needs no model."
        )
    require_extra("deep", "jax", "optax", "pyroomacoustics")
    check_writable(output_path)
    generator, rng = (
        ExampleGenerator(array.positions_m, min(array.sample_rate_hz, RATE_HZ)),
        np.random.default_rng(seed),
    )
    parts = []
    if recordings:
        parts.append(
            _load_recorded_examples(generator, array, recordings, round(RECORDED_FRACTION * count), rng, on_progress)
        )
    parts.append(_simulate_examples(generator, room, count - sum(len(part.inputs) for part in parts), rng, on_progress))
    parts.append(generator.generate_noise_only(max(1, round(NOISE_ONLY_FRACTION * count)), seed))
    from station.direction.network import TrainingConfig, train_layers

    layers = train_layers(
        DirectionExamples.from_parts(parts), TrainingConfig(), seed, _create_stage_callback(on_progress, TRAINING)
    )
    save_model(DirectionModel(array.positions_m, generator.rate_hz, layers), output_path)


def _create_stage_callback(on_progress: ProgressCallback, stage: str) -> ProgressCallback:
    return lambda done, total, *_: on_progress(done, total, stage)


def _simulate_examples(
    generator: ExampleGenerator, room: Room | None, count: int, rng: np.random.Generator, on_progress: ProgressCallback
) -> DirectionExamples:
    steps = max(count // EXAMPLES_PER_ROOM, 1)
    steps = min(steps, KNOWN_ROOM_STEPS) if room else steps
    scenes = [
        Scene(room, azimuth, KNOWN_ROOM_DECAY_DB) if room else create_random_scene(generator.positions_m, azimuth, rng)
        for azimuth in np.linspace(0, 180, steps + 1)
    ]
    job = partial(_simulate_scene, generator, 90 / steps if room else ROTATION_DEG, max(round(count / len(scenes)), 1))
    parts = []
    for part in map_in_order(
        job,
        zip(scenes, rng.integers(2**63, size=len(scenes)).tolist(), strict=True),
        len(scenes),
        _create_stage_callback(on_progress, SIMULATING),
        item_duration_s=0.1 if room else 0.02,
    ):
        if isinstance(part, StationError):
            raise part
        parts.append(part)
    return DirectionExamples.from_parts(parts)


def _simulate_scene(
    generator: ExampleGenerator, max_rotation_deg: float, count: int, scene_and_seed: tuple[Scene, int]
) -> DirectionExamples:
    scene, seed = scene_and_seed
    return generator.generate_in_room(
        simulate_impulse_response(generator.positions_m, scene), scene.azimuth_deg, max_rotation_deg, count, seed
    )


def _load_recorded_examples(
    generator: ExampleGenerator,
    array: LineArray,
    directory: Path,
    count: int,
    rng: np.random.Generator,
    on_progress: ProgressCallback,
) -> DirectionExamples:
    recordings = list_recordings_by_angle(directory)
    angles = sorted(recordings)
    parts, errors_deg = [], []
    for index, azimuth_deg in enumerate(angles):
        max_rotation_deg = min(np.diff(angles[max(index - 1, 0) : index + 2]).max() / 2, MAX_ROTATION_DEG)
        for files in recordings[azimuth_deg]:
            recording = read_array_recording(files, array)
            if recording.rate_hz < generator.rate_hz:
                raise StationError(
                    t"{files[0]} has a sample rate of {recording.rate_hz} Hz, "
                    t"below the required {generator.rate_hz} Hz."
                )
            if is_silent(recording.samples):
                raise StationError(t"{files[0]} is silent. Record it again, or remove it from the directory.")
            bearing = recording.estimate_bearing(estimate_with_srp_phat)
            if bearing.azimuth_deg is not None and bearing.confidence > MIN_CONFIDENCE:
                errors_deg.append(abs(bearing.azimuth_deg - azimuth_deg))
            example_count = max(count // (len(angles) * len(recordings[azimuth_deg])), 1)
            parts.append(
                generator.augment_source(
                    compute_stft(recording.samples, recording.rate_hz),
                    azimuth_deg,
                    max_rotation_deg,
                    example_count,
                    rng,
                )
            )
        on_progress(index + 1, len(angles), READING)
    if errors_deg and np.median(errors_deg) > MAX_LABEL_ERROR_DEG:
        raise StationError(
            t"The recordings in {directory} have angles that do not match their directory names. "
            t"Check the channel order, "
            t"and that 0 degrees is towards increasing positions and 90 degrees is broadside."
        )
    return DirectionExamples.from_parts(parts)


def list_recordings_by_angle(directory: Path) -> dict[float, list[RecordingFiles]]:
    """Return the recordings by azimuth, from subdirectories named like 0, 22.5, 45deg or 90°."""
    recordings: dict[float, list[RecordingFiles]] = {}
    for parent, paths in groupby(
        sorted(find_audio_files(directory), key=lambda path: path.parent), lambda path: path.parent
    ):
        name = "".join(parent.relative_to(directory).parts[:1])
        number = re.fullmatch(r"(?i)\s*([0-9]{1,3}(?:[.,][0-9]+)?)[ _]*(?:°|度|deg|degrees?)?\s*", name)
        if not number or (azimuth_deg := float(number[1].replace(",", "."))) > 180:
            raise StationError(
                t"The recordings in {parent} have no angle. Put them in subdirectories named by angle, from 0 to 180."
            )
        recordings.setdefault(azimuth_deg, []).extend(group_recording_files(list(paths)))
    if len(recordings) < 2:
        raise StationError(
            t"{directory} must contain recordings from at least two angles, in subdirectories such as 30 and 45."
        )
    return recordings
