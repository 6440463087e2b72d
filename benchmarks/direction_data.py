"""Rooms, speech and trials for the direction benchmarks."""

import hashlib
import os
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import fftconvolve

from station.direction.rooms import RATE_HZ, Room, Scene, simulate_impulse_response
from station.direction.training import KNOWN_ROOM_DECAY_DB

CACHE_DIRECTORY = Path(tempfile.gettempdir()) / "buzzline-direction"
MAX_MICROPHONE_COUNT, SPACING_M = 12, 0.05
DECAY_DB = KNOWN_ROOM_DECAY_DB  # image sources up to order 42, which hold 99% of the energy in the paper's room

# The paper's sources surround the array, which fits its narrow room only if the array is in the centre.
PAPER_ROOM = Room(
    size_m=(5.5, 3.3, 2.3), centre_m=(2.75, 1.65, 1.2), distance_m=1.5, reflection=0.95, floor_reflection=0.9
)
MOVED_ROOM = PAPER_ROOM.model_copy(update={"centre_m": (2.3, 1.1, 1.2)})
OTHER_ROOM = Room(size_m=(7, 5, 3), centre_m=(3.1, 1.4, 1.3), distance_m=2, reflection=0.85, floor_reflection=0.8)

# Settings were tuned on "validation". No network trains on either split: training synthesises its own sources.
SENTENCES = {
    "validation": ("aew_a0001", "aew_a0002", "axb_a0005"),
    "test": ("aew_a0003", "axb_a0004", "axb_a0006"),
}


def get_data_directory():
    if not (directory := os.environ.get("BUZZLINE_TEST_DATA")):
        raise SystemExit("Set BUZZLINE_TEST_DATA to the directory that contains speech, array_ula32 and array_kinect.")
    return Path(directory)


@cache
def load_sentences(split):
    directory = get_data_directory() / "speech"
    return [soundfile.read(directory / f"cmu_arctic_us_{name}.wav", dtype="float32")[0] for name in SENTENCES[split]]


def compute_positions(microphone_count):
    return tuple(SPACING_M * index for index in range(microphone_count))


def load_responses(room, azimuths_deg, microphone_count):
    """Return the responses of the central microphones, as (angle, microphone, sample). Cached on disk."""
    path = (
        CACHE_DIRECTORY / f"{hashlib.sha256(repr((room, list(azimuths_deg), DECAY_DB)).encode()).hexdigest()[:16]}.npy"
    )
    if not path.exists():
        simulated_responses = [
            simulate_impulse_response(compute_positions(MAX_MICROPHONE_COUNT), Scene(room, azimuth, DECAY_DB))
            for azimuth in azimuths_deg
        ]
        sample_count = min(impulse_response.shape[1] for impulse_response in simulated_responses)
        CACHE_DIRECTORY.mkdir(exist_ok=True)
        np.save(path, [impulse_response[:, :sample_count] for impulse_response in simulated_responses])
    first_index = (MAX_MICROPHONE_COUNT - microphone_count) // 2
    return np.load(path)[:, first_index : first_index + microphone_count]


def sample_unseen_angles(split, count):
    """Return `count` azimuths in degrees, each midway between two points of the 0.5 degree training grid."""
    steps = np.random.default_rng(0).permutation(360)[list(SENTENCES).index(split) :: 2]
    return np.sort(steps[:count]) / 2 + 0.25


def convolve_speech(responses, speech, rng, rate_hz=RATE_HZ):
    """Return 1 s of reverberant speech, as (microphone, sample).

    The excerpt avoids the sentence's silent ends, and includes the reverberation of the preceding speech.
    """
    start = rng.integers(round(0.2 * rate_hz), speech.size - round(1.2 * rate_hz))
    first_index = max(0, start - responses.shape[1])
    samples = fftconvolve(speech[None, first_index : start + rate_hz], responses, axes=1)
    return samples[:, start - first_index :][:, :rate_hz]


def add_white_noise(samples, snr_db, rng):
    """Add independent white noise to each microphone, as in the paper. `snr_db` refers to the reverberant speech."""
    return samples + rng.standard_normal(samples.shape, np.float32) * np.float32(samples.std() * 10 ** (-snr_db / 20))


def format_rmse_cell(estimates_deg, true_deg):
    missing_count = estimates_deg.count(None)
    errors_deg = np.subtract([90 if azimuth is None else azimuth for azimuth in estimates_deg], true_deg)
    return f"{np.sqrt(np.mean(np.square(errors_deg))):.1f}" + (
        f" ({missing_count / len(estimates_deg):.1%})" if missing_count else ""
    )


def print_table(title, columns):
    print(f"\n| {title} | {' | '.join(map(str, columns))} |\n|---|{'---|' * len(columns)}")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(column[name] for column in columns.values())} |", flush=True)
