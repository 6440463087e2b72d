"""RMSE of the azimuth in the paper's simulated room, on speech and at angles that no training used.

    uv run python -m benchmarks.direction snr [--examples 18000 --angles 100 --seeds 3 --model M.h5]
    uv run python -m benchmarks.direction sizes [--examples 9000 --angles 100]

`snr` has 8 microphones, and also tries the networks where they were not trained. `sizes` has 4 to 12, at 0 dB.
--model adds a model that 'buzzline direction train' made for 8 microphones 5 cm apart. A missing estimate counts as
90 degrees, with its rate in brackets. The first run simulates and caches the room's impulse responses.
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import direction_data as data
from benchmarks.direction_peers import PyroomacousticsEstimator, RbfNetwork
from station.direction.covariance import compute_signal_covariance
from station.direction.examples import DirectionExamples, ExampleGenerator
from station.direction.model import DirectionModel
from station.direction.model_file import load_model
from station.direction.network import TrainingConfig, train_layers
from station.direction.rooms import RATE_HZ
from station.direction.steering import estimate_with_music, estimate_with_srp_phat
from station.direction.training import KNOWN_ROOM_STEPS, NOISE_ONLY_FRACTION

SNRS_DB = (-5, 0, 5, 10, 15)
CONFIGS = {
    "Paper's network": TrainingConfig(),
    "Without pretraining": replace(TrainingConfig(), pretraining_epochs=0),
    "MLP": replace(TrainingConfig(), pretraining_epochs=0, hidden_sizes=(256,)),
}


def run_timed(title, job):
    start_s = time.process_time()
    result = job()
    print(f"{title}: {time.process_time() - start_s:.0f} s of CPU time", flush=True)
    return result


def train_networks(microphone_count, example_count, seeds=1):
    """Return each network's estimator by name.

    All train on the same examples, generated as by 'direction train --room'.
    """
    positions, azimuths = data.compute_positions(microphone_count), np.linspace(0, 180, KNOWN_ROOM_STEPS + 1)
    generator = ExampleGenerator(positions, RATE_HZ)
    responses = data.load_responses(data.PAPER_ROOM, azimuths, microphone_count)

    def generate_examples():
        for seed, (response, azimuth) in enumerate(zip(responses, azimuths, strict=True)):
            yield generator.generate_in_room(
                response, azimuth, azimuths[1] / 2, round(example_count / azimuths.size), seed
            )
        yield generator.generate_noise_only(round(NOISE_ONLY_FRACTION * example_count), azimuths.size)

    title = f"{microphone_count} microphones, {example_count} examples"
    examples, methods = run_timed(title, lambda: DirectionExamples.from_parts(generate_examples())), {}
    for name, config in CONFIGS.items():
        for seed in range(1 if name == "MLP" else seeds):
            title = f"{name}, seed {seed}" if seed else name
            layers = run_timed(f"  {title}", partial(train_layers, examples, config, seed))
            methods[title] = DirectionModel(positions, RATE_HZ, layers).estimate_bearing
    return methods | {
        "RBF network": run_timed("  RBF network", partial(RbfNetwork, positions, examples)).estimate_bearing
    }


def evaluate_methods(methods, room, microphone_count, snr_db, options):
    """Return each method's RMSE as a table cell. Every angle is tested with two of the sentences."""
    positions = data.compute_positions(microphone_count)
    azimuths = data.sample_unseen_angles(options.split, options.angles)
    methods = methods | {"Default (no training)": estimate_with_srp_phat, "--method music": estimate_with_music}
    peers = {f"pyroomacoustics {name}": PyroomacousticsEstimator(name, positions) for name in ("MUSIC", "SRP")}
    rng, estimates = np.random.default_rng(1), {name: [] for name in methods | peers}
    for index, response in enumerate(np.repeat(data.load_responses(room, azimuths, microphone_count), 2, axis=0)):
        samples = data.add_white_noise(
            data.convolve_speech(response, data.load_sentences(options.split)[index % 3], rng), snr_db, rng
        )
        covariance = compute_signal_covariance(samples, RATE_HZ)
        for name, method in methods.items():
            estimates[name].append(method(covariance, positions, RATE_HZ).azimuth_deg)
        for name, peer in peers.items():
            estimates[name].append(peer(samples))
    return {
        name: data.format_rmse_cell(estimates_deg, np.repeat(azimuths, 2)) for name, estimates_deg in estimates.items()
    }


def compare_by_snr(options):
    methods = train_networks(8, options.examples, options.seeds)
    if options.model:
        methods["Trained in rooms of all kinds"] = load_model(options.model).estimate_bearing
    columns = {f"{snr} dB": evaluate_methods(methods, data.PAPER_ROOM, 8, snr, options) for snr in SNRS_DB}
    data.print_table("The paper's room", columns)
    rooms = {"Array and sources moved": data.MOVED_ROOM, "Another room": data.OTHER_ROOM}
    columns = {name: evaluate_methods(methods, room, 8, 5, options) for name, room in rooms.items()}
    data.print_table("Not trained there, 5 dB", columns)


def compare_by_array_size(options):
    columns = {
        size: evaluate_methods(train_networks(size, options.examples), data.PAPER_ROOM, size, 0, options)
        for size in range(4, 13, 2)
    }
    data.print_table("Microphones, at 0 dB", columns)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", nargs="?", choices=("snr", "sizes"), default="snr")
    parser.add_argument("--examples", type=int, default=3600)
    parser.add_argument("--angles", type=int, default=20, help="180 at most")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--split", choices=data.SENTENCES, default="test", help="choose settings on 'validation'")
    options = parser.parse_args()
    data.load_sentences(options.split)  # fails before the slow training if the data is missing
    (compare_by_snr if options.table == "snr" else compare_by_array_size)(options)


if __name__ == "__main__":
    main()
