"""CPU time to read, analyse and judge a take, against pyfar's deconvolution and ten harmonics."""

import time
import warnings
from functools import partial

import numpy as np
import pyfar
import soundfile

from benchmarks import simulated
from benchmarks.figures import Figure, measure_seconds
from benchmarks.workspace import RECIPE, write_wav
from station.analysis.pipeline import analyse_take
from station.analysis.sweep import get_stimulus
from station.audio.files import read_take
from station.judge.decision import decide_verdict
from tests.ui.judges import train_small_judge

SWEEPS = ((0.2, 48_000), (0.5, 44_100), (0.5, 48_000), (2, 96_000), (10, 192_000))  # (duration_s, rate_hz)
SAMPLES_PER_REPEAT = 400_000
HARMONIC_COUNT = 10
TARGET_RATIO = 0.5  # of pyfar's time


def analyse_with_pyfar(path, stimulus):
    recording = pyfar.Signal(soundfile.read(path)[0][:, 0], stimulus.rate_hz)
    sweep = pyfar.Signal(stimulus.samples.astype(float), stimulus.rate_hz)
    response = pyfar.dsp.deconvolve(
        recording, sweep, 2 * recording.n_samples, frequency_range=(stimulus.start_hz, stimulus.stop_hz)
    )
    impulse_response = response.time[0]
    starts = (
        np.abs(impulse_response).argmax()
        - 100
        - stimulus.growth_s * stimulus.rate_hz * np.log(np.arange(1, HARMONIC_COUNT + 1))
    )
    kernels = np.array([impulse_response.take(np.arange(512) + int(start), mode="wrap") for start in starts])
    return pyfar.dsp.time_window(pyfar.Signal(kernels, stimulus.rate_hz), (0, 50, 400, 511)).freq


def measure_figures(workspace):
    warnings.simplefilter("ignore")
    with workspace.create_scratch_directory() as directory:
        time_both = partial(_time_against_pyfar, directory / "take.wav", workspace.size.repeat_count)
        recipe, line = simulated.build_line(RECIPE, 1)
        buzzline_ms, pyfar_ms = time_both(recipe, line, train_small_judge(recipe))
        yield Figure(
            "Read, analyse and judge a take of `phone`", buzzline_ms, "ms", TARGET_RATIO * pyfar_ms, ("pyfar", pyfar_ms)
        )
        for duration_s, rate_hz in SWEEPS:
            buzzline_ms, pyfar_ms = time_both(
                *simulated.build_line(RECIPE, 1, duration_s=duration_s, sample_rate_hz=rate_hz), None
            )
            yield Figure(
                f"Read and analyse {duration_s} s at {rate_hz / 1000:g} kHz",
                buzzline_ms,
                "ms",
                peer=("pyfar", pyfar_ms),
            )


def _time_against_pyfar(path, repeat_count, recipe, line, judge):
    """Return the median CPU times in ms, as (Buzzline, pyfar). The two alternate on the same files."""

    def analyse_with_buzzline():
        decide_verdict(analyse_take(read_take(path, recipe.channels), stimulus), judge)

    stimulus, times = get_stimulus(recipe.sweep), []
    take_count = max(1, repeat_count * SAMPLES_PER_REPEAT // stimulus.samples.size)
    jobs = (analyse_with_buzzline, partial(analyse_with_pyfar, path, stimulus))
    for unit in simulated.generate_units(line, 100_000, take_count, take_count // 30):
        write_wav(path, line.simulate_take(unit))
        if not times:  # warm-up: both cache their filters
            for job in jobs:
                job()
        times.append([measure_seconds(job, clock=time.process_time) for job in jobs])
    return 1000 * np.median(times, axis=0)
