"""The detectors of station faults, against closed forms."""

import re

import numpy as np
import pytest
from scipy import signal

from station.analysis.measurement import Measurement
from tests.station.analysis.signals import analyse_signal, get_band_levels, make_recording, make_test_stimulus

STIMULUS = make_test_stimulus()
NOISE_RMS = 2e-5
HARMONICS_DB = {2: -40, 3: -45}


def make_noisy_recording(stimulus=STIMULUS, **options):
    return make_recording(stimulus, HARMONICS_DB, noise=NOISE_RMS, **options)


def parse_quantity(reason, unit):
    return float(re.search(rf"(-?[\d.]+) {unit}", reason.text)[1])


@pytest.mark.parametrize("drift_ppm", [-2000, -350, 700, 2000])
@pytest.mark.parametrize("sweep", [(100, 8000, 0.5), (20, 2000, 1), (20, 20_000, 3)])
def test_clock_drift_is_measured_and_corrected(sweep, drift_ppm):
    stimulus = make_test_stimulus(*sweep)
    high_pass = signal.butter(2, 5 * sweep[0], "highpass", fs=48_000)
    reference, drifted = (
        analyse_signal(signal.lfilter(*high_pass, make_noisy_recording(stimulus, drift_ppm=ppm)), stimulus)
        for ppm in (0, drift_ppm)
    )
    assert (reference.warnings, drifted.problems) == ((), ())
    assert parse_quantity(*drifted.warnings, "ppm") == pytest.approx(drift_ppm, abs=40)
    assert Measurement(drifted).phase_deg == pytest.approx(Measurement(reference).phase_deg, abs=5)


@pytest.mark.parametrize("drift_ppm", [-2600, 4000])
def test_drift_beyond_the_limit_is_a_problem(drift_ppm):
    analysis = analyse_signal(make_noisy_recording(drift_ppm=drift_ppm), STIMULUS)
    assert analysis.problems == ("wrong_stimulus",)
    assert parse_quantity(*analysis.reasons, "ppm") == pytest.approx(drift_ppm, rel=0.03)


@pytest.mark.parametrize("crossover_hz", [100, 300, 1000, 3000])
@pytest.mark.parametrize("sweep", [(100, 8000, 0.5), (20, 2000, 1)])
def test_a_crossover_is_not_drift(sweep, crossover_hz):
    stimulus, denominator = make_test_stimulus(*sweep), signal.butter(2, crossover_hz, fs=48_000)[1]
    analysis = analyse_signal(signal.lfilter(denominator[::-1], denominator, make_noisy_recording(stimulus)), stimulus)
    assert (analysis.problems, analysis.warnings) == ((), ())


@pytest.mark.parametrize("gains", [(1, 1), (1, 0.1), (0.1, 1)])
def test_two_sweeps_are_a_problem_that_gives_their_times(gains):
    samples = make_noisy_recording(delay=480)
    analysis = analyse_signal(np.concatenate([gain * samples for gain in gains]), STIMULUS)
    assert analysis.problems == ("wrong_stimulus",)
    assert "two sweeps, at 0.01 s and 0.58 s" in analysis.reasons[0].text


@pytest.mark.parametrize("hz", [1700, 5123.4, 11_000, 17_500])
def test_steady_tone_is_reported_and_subtracted(hz):
    samples = make_noisy_recording()
    analysis = analyse_signal(samples + 3e-4 * np.sin(2 * np.pi * hz / 48_000 * np.arange(samples.size)), STIMULUS)
    assert parse_quantity(*analysis.warnings, "kHz") == pytest.approx(hz / 1000, abs=0.05)
    expected_db = analyse_signal(samples, STIMULUS).curves["residual_rms"].db
    # The tone is 20 dB above `expected_db`.
    assert np.median(analysis.curves["residual_rms"].db - expected_db) == pytest.approx(0, abs=1.5)


def test_tone_that_stops_with_the_sweep_is_not_subtracted():
    samples = make_noisy_recording()
    whistle = 3e-4 * np.sin(2 * np.pi * 11_000 / 48_000 * np.arange(STIMULUS.size)) * STIMULUS.envelope
    samples[500 : 500 + STIMULUS.size] += whistle
    analysis = analyse_signal(samples, STIMULUS)
    assert analysis.warnings == ()
    assert get_band_levels(analysis.curves["residual_rms"], 200, 800) == pytest.approx(20 * np.log10(3e-4), abs=1)


@pytest.mark.parametrize(
    ("lead_s", "capacitive"),
    [(0.1, False), (0.14, True), (0.2, False), (0.2, True), (STIMULUS.growth_s * np.log(5), False)],
)
def test_crosstalk_is_reported_and_subtracted(lead_s, capacitive):
    lead = round(lead_s * 48_000)
    samples, crosstalk = make_noisy_recording(delay=500 + lead), 0.003 * STIMULUS.samples
    samples[500 : 500 + STIMULUS.size] += np.diff(crosstalk, prepend=0) if capacitive else crosstalk
    analysis = analyse_signal(samples, STIMULUS)
    assert parse_quantity(*analysis.warnings, "ms") == pytest.approx(1000 * lead_s, abs=1)
    assert get_band_levels(analysis.curves["h2"], 300, 3000) == pytest.approx(HARMONICS_DB[2], abs=0.5)
    assert get_band_levels(analysis.curves["h5"], 300, 1500).max() < -65


@pytest.mark.parametrize("order", [2, 3, 5, 7, 12])
def test_a_harmonic_is_not_crosstalk(order):
    assert (
        analyse_signal(make_recording(STIMULUS, {order: -30}, delay=20_000, noise=NOISE_RMS), STIMULUS).warnings == ()
    )


@pytest.mark.parametrize("index", [2500, 9000, 15_003, 21_000])
@pytest.mark.parametrize("count", [1, 3, 8])
@pytest.mark.parametrize("held", [False, True])
def test_inserted_samples_are_a_dropout(index, count, held):
    samples = np.round(make_noisy_recording() * 2**23) / 2**23
    assert analyse_signal(np.insert(samples, index, np.full(count, held * samples[index - 1])), STIMULUS).problems == (
        "dropout",
    )


@pytest.mark.parametrize("noise_quanta", [1, 3, 8])
def test_random_zeros_in_quiet_16_bit_audio_are_not_a_dropout(noise_quanta):
    stimulus = make_test_stimulus(20, 20_000, 3)
    quiet_bass = signal.lfilter(*signal.butter(2, 800, "highpass", fs=48_000), 0.2 * make_recording(stimulus))
    samples = np.round(quiet_bass * 2**15 + noise_quanta * np.random.default_rng(0).standard_normal(quiet_bass.size))
    samples[3000:3004] = 0
    assert analyse_signal(samples / 2**15, stimulus).problems == ()


@pytest.mark.parametrize("input_noise", [0, 1e-6, 1e-4])
def test_an_unplugged_ambient_input_is_a_warning(input_noise):
    samples = make_noisy_recording()
    analysis = analyse_signal(
        samples, STIMULUS, ambient=input_noise * np.random.default_rng(1).standard_normal(samples.size)
    )
    assert ([warning.code for warning in analysis.warnings], analysis.problems) == (["ambient_input"], ())


@pytest.mark.parametrize("ambient_gain", [1, 3000])
def test_a_silent_room_or_a_high_ambient_gain_is_no_fault(ambient_gain):
    ambient = ambient_gain * (
        0.001 * make_noisy_recording(seed=2)
        + NOISE_RMS * np.random.default_rng(1).standard_normal(make_noisy_recording().size)
    )
    analysis = analyse_signal(make_noisy_recording(), STIMULUS, ambient=ambient)
    assert (analysis.warnings, analysis.problems) == ((), ())
