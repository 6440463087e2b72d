"""The default method on real arrays, and its speed against pyroomacoustics' MUSIC on the same grid.

    uv run python -m benchmarks.direction_real

array_ula32 holds measured room responses, which are given speech and white noise here. An azimuth is seen from the
middle of 8 neighbouring microphones. The sound's first arrivals at all 32 put each source 4 to 10 cm from its stated
position, which for the two nearest is up to 11 degrees, so the error is given against both positions.
"""

import csv
import time

import numpy as np
import soundfile
from scipy.optimize import least_squares
from scipy.signal import resample_poly

from benchmarks import direction_data as data
from benchmarks.direction_peers import PyroomacousticsEstimator
from benchmarks.figures import measure_seconds
from station.direction.covariance import get_bin_frequencies
from station.direction.estimation import find_bearing
from station.direction.rooms import RATE_HZ
from station.direction.steering import estimate_with_music
from station.microphone_array.array import SPEED_OF_SOUND_M_S

ULA_SPACING_M, SUBARRAY_SIZE = 0.03, 8
NEAR_M = 0.5
KINECT_M, KINECT_DEG = (-0.113, 0.036, 0.076, 0.113), 75


def build_methods(positions):
    return {
        "Default": lambda sound: find_bearing(sound, RATE_HZ, positions).azimuth_deg,
        "--method music": lambda sound: find_bearing(sound, RATE_HZ, positions, estimate_with_music).azimuth_deg,
        **{f"pyroomacoustics {name}": PyroomacousticsEstimator(name, positions) for name in ("MUSIC", "SRP")},
        "pyroomacoustics MUSIC, same band": PyroomacousticsEstimator(
            "MUSIC", positions, get_bin_frequencies(RATE_HZ)[[0, -1]]
        ),
    }


def locate_source_by_arrivals(samples, rate_hz):
    """Return the source position (x, y) in metres, by a least-squares fit to the responses' first arrivals."""
    early = np.abs(resample_poly(samples[: rate_hz // 120], 8, 1))
    paths_m = (early > early.max(axis=0) / 2).argmax(axis=0) / (8 * rate_hz) * SPEED_OF_SOUND_M_S
    along_m = ULA_SPACING_M * np.arange(samples.shape[1])
    return least_squares(lambda fit: np.hypot(fit[0], fit[1] - along_m) + fit[2] - paths_m, (0.5, 0.5, 0)).x[:2]


def generate_ula_trials(directory, snr_db=5):
    """Yield (samples, azimuth from the stated position, azimuth from the arrivals, whether the source is near)."""
    rng = np.random.default_rng(2)
    for source in csv.DictReader((directory / "sources.csv").read_text().splitlines()):
        samples, rate_hz = soundfile.read(directory / source["file"], dtype="float32")
        responses = resample_poly(samples.T, RATE_HZ, rate_hz, axis=1)
        x_m, y_m = np.transpose(
            [(float(source["x_m"]), float(source["y_m"])), locate_source_by_arrivals(samples, rate_hz)]
        )
        for first_index in range(0, len(responses) - SUBARRAY_SIZE + 1, 4):
            azimuths = np.degrees(np.arctan2(x_m, y_m - ULA_SPACING_M * (first_index + (SUBARRAY_SIZE - 1) / 2)))
            for speech in data.load_sentences("test"):
                sound = data.add_white_noise(
                    data.convolve_speech(responses[first_index : first_index + SUBARRAY_SIZE], speech, rng), snr_db, rng
                )
                yield sound, *azimuths, x_m[0] < NEAR_M


def measure_mean_ms(method, sounds):
    return 1000 * measure_seconds(list, map(method, sounds), clock=time.process_time) / len(sounds)


def main():
    directory = data.get_data_directory()
    sounds, stated, by_arrivals, near = zip(*generate_ula_trials(directory / "array_ula32"), strict=True)
    ula_methods = build_methods(tuple(ULA_SPACING_M * np.arange(SUBARRAY_SIZE)))
    estimates = {name: [method(sound) for sound in sounds] for name, method in ula_methods.items()}

    def format_errors(azimuths, trials):
        return {
            name: data.format_rmse_cell([values[i] for i in trials], np.take(azimuths, trials))
            for name, values in estimates.items()
        }

    rounds = [{name: measure_mean_ms(method, sounds[:20]) for name, method in ula_methods.items()} for _ in range(5)]
    paths = sorted((directory / "array_kinect").glob("*.wav"))
    kinect = np.array([soundfile.read(path, dtype="float32")[0] for path in paths])
    columns = {
        f"array_ula32 at 5 dB: RMSE of {len(sounds)}, stated positions": format_errors(stated, range(len(sounds))),
        "Positions by arrivals": format_errors(by_arrivals, range(len(sounds))),
        f"Stated positions beyond {NEAR_M} m": format_errors(stated, np.flatnonzero(np.logical_not(near))),
        f"array_kinect, about {KINECT_DEG}": {
            name: f"{find(kinect):.1f}" for name, find in build_methods(KINECT_M).items()
        },
        "ms for 1 s of 8 microphones": {
            name: f"{np.median([values[name] for values in rounds]):.1f}" for name in ula_methods
        },
    }
    data.print_table("Method", columns)


if __name__ == "__main__":
    main()
