"""CPU time of MFCC, ReliefF and VMD against librosa, skrebate and vmdpy, with equal settings. vmdpy needs 2 GB."""

import time
import tracemalloc

import numpy as np
from skrebate import ReliefF
from vmdpy import VMD

from benchmarks.figures import Figure, measure_seconds
from benchmarks.librosa_peer import import_librosa
from station.sound_classification import vmd
from station.sound_classification.cepstra import compute_mfcc
from station.sound_classification.features import MAP_BANDS, MAP_COEFFICIENTS, MAP_FRAMING
from station.sound_classification.ranking import NEIGHBOUR_COUNT, compute_relieff_weights

librosa = import_librosa()

MODE_COUNT = 4
TARGET_RATIOS = {"librosa": 0.5, "skrebate": 0.1, "vmdpy": 0.2}  # of the peer's time
MAX_VMD_MB = 200


def compare_times(title, buzzline_job, peer, peer_job, run_count):
    times = [
        [measure_seconds(job, clock=time.process_time) for job in (buzzline_job, peer_job)] for _ in range(run_count)
    ]
    buzzline_ms, peer_ms = 1000 * np.median(times, axis=0)
    return Figure(title, buzzline_ms, "ms", TARGET_RATIOS[peer] * peer_ms, (peer, peer_ms))


def measure_figures(workspace):
    rng = np.random.default_rng(0)
    track = rng.standard_normal(650_000).astype(np.float32)
    yield compare_times(
        "MFCC of 30 s",
        lambda: compute_mfcc(track, MAP_FRAMING, MAP_COEFFICIENTS, MAP_BANDS),
        "librosa",
        lambda: librosa.feature.mfcc(y=track, sr=MAP_FRAMING.rate_hz),
        run_count=31,
    )
    labels = np.arange(2000) % 4
    rows = rng.standard_normal((2000, 48)) + labels[:, None] * rng.random(48)
    peer = ReliefF(n_neighbors=NEIGHBOUR_COUNT)
    yield compare_times(
        "ReliefF of 2000 x 48",
        lambda: compute_relieff_weights(rows, labels),
        "skrebate",
        lambda: peer.fit(rows, labels),
        run_count=1,
    )

    growth_s = 1 / np.log(8000 / 100)
    sweep = np.tanh(2 * np.sin(2 * np.pi * 100 * growth_s * np.expm1(np.arange(48_000) / 48_000 / growth_s)))

    def run_vmdpy():
        VMD(sweep, vmd.BANDWIDTH_PENALTY, 0, MODE_COUNT, False, 1, 1e-7)

    def run_buzzline_vmd():  # to vmdpy's own tolerance, which is absolute
        vmd.decompose_modes(sweep.astype(np.float32), MODE_COUNT, tolerance=1e-7 / (sweep @ sweep))

    tracemalloc.start()
    run_buzzline_vmd()
    peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield compare_times("VMD of 1 s of distorted sweep", run_buzzline_vmd, "vmdpy", run_vmdpy, run_count=1)
    yield Figure("Memory for that VMD", peak_mb, "MB", MAX_VMD_MB)
