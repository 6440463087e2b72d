"""Each curve is correct over all of its range, on every shipped recipe."""

import numpy as np
import pytest

from station.analysis.measurement import Measurement
from station.analysis.sweep import get_stimulus
from station.common.errors import StationError
from station.domain.curve_ranges import END_ORDERS, RESIDUAL_CURVES, get_curve_range_hz
from station.domain.recipe_file import find_shipped_recipes, read_recipe
from station.domain.step import Step
from station.domain.stimuli import Sweep
from tests.station.analysis.signals import analyse_signal, get_band_levels, make_recording

RESONANCES_HZ = {"woofer": 45, "headphone": 90, "tweeter": 1200, "phone": 750, "phone-quick": 750}
RECIPES = {name: read_recipe(find_shipped_recipes()[name]) for name in RESONANCES_HZ}
SEQUENCE_STEPS = read_recipe(find_shipped_recipes()["woofer-sequence"]).steps
BASS_SWEEPS = [step.sweep for step in (*RECIPES["woofer"].steps, *RECIPES["headphone"].steps, *SEQUENCE_STEPS[:2])]
WIDE_SWEEP = Sweep(start_hz=20, stop_hz=20_000, duration_s=0.5, level_vrms=1)


@pytest.fixture(params=RESONANCES_HZ)
def recipe(request):
    return RECIPES[request.param]


def compute_high_pass(hz, resonance_hz, q_factor=1.2):
    s = 1j * hz / resonance_hz
    return s**2 / (s**2 + s / q_factor + 1)


@pytest.mark.parametrize("has_resonance", [False, True])
@pytest.mark.parametrize(("square", "cube"), [(0.2, 0.04), (0.006, 0.004)])
def test_harmonics_are_within_1_db_of_the_closed_form_at_every_point(recipe, has_resonance, square, cube):
    stimulus = get_stimulus(recipe.steps[0].sweep)

    def compute_gain(hz):
        return compute_high_pass(hz, RESONANCES_HZ[recipe.name]) if has_resonance else np.ones(hz.size)

    # The polynomial is applied at twice the sample rate, so that its harmonics do not alias.
    x = np.pad(stimulus.samples.astype(float), (1000, 19_000))
    upsampled = 2 * np.fft.irfft(np.fft.rfft(x), 2 * x.size)
    spectrum = np.fft.rfft(upsampled + square * upsampled**2 + cube * upsampled**3)[: x.size // 2 + 1] / 2
    samples = 0.1 * np.fft.irfft(spectrum * compute_gain(np.fft.rfftfreq(x.size, 1 / stimulus.rate_hz)))
    curves = analyse_signal(samples, stimulus).curves

    for name, orders in {"h2": [2], "h3": [3], "thd": [2, 3]}.items():
        hz = curves[name].hz
        power = sum(
            np.abs({2: square / 2, 3: cube / 4}[order] * compute_gain(order * hz)) ** 2
            * (order * hz < 0.495 * stimulus.rate_hz)
            for order in orders
        )
        expected_db = 10 * np.log10(power / np.abs((1 + 3 * cube / 4) * compute_gain(hz)) ** 2)
        assert curves[name].db == pytest.approx(expected_db, abs=1), name
        assert hz[0] < 1.4 * stimulus.start_hz


def analyse_driver(sweep, resonance_hz, q_factor, square):
    """Return the curves of x + `square` x^2 followed by a second-order high-pass, and that filter's gain function."""

    def compute_gain(hz):
        return compute_high_pass(hz, resonance_hz, q_factor)

    stimulus = get_stimulus(sweep)
    x = np.pad(stimulus.samples.astype(float) * stimulus.peak_gain, (1000, 29_000))
    spectrum = np.fft.rfft(x + square * x**2) * compute_gain(np.fft.rfftfreq(x.size, 1 / stimulus.rate_hz))
    return analyse_signal(0.1 * np.fft.irfft(spectrum), stimulus).curves, compute_gain


@pytest.mark.parametrize("is_falling", [False, True])
@pytest.mark.parametrize(("resonance_hz", "q_factor"), [(38, 1.8), (70, 0.6)])
@pytest.mark.parametrize("sweep", BASS_SWEEPS)
def test_response_and_h2_match_the_closed_form_at_the_low_frequency_end(sweep, resonance_hz, q_factor, is_falling):
    if is_falling:
        sweep = sweep.model_copy(update={"start_hz": sweep.stop_hz, "stop_hz": sweep.start_hz})
    curves, compute_gain = analyse_driver(sweep, resonance_hz, q_factor, square=0.04)
    response, h2 = curves["response"], curves["h2"]
    expected_response_db = 20 * np.log10(0.1 * np.abs(compute_gain(response.hz)))
    assert response.db == pytest.approx(expected_response_db, abs=1.6 if is_falling else 1)
    expected_h2_db = 20 * np.log10(0.02 * np.abs(compute_gain(2 * h2.hz) / compute_gain(h2.hz)))
    assert h2.db == pytest.approx(expected_h2_db + sweep.get_profile_db(h2.hz), abs=1)


@pytest.mark.parametrize("band_hz", [(20, 2000), (2000, 20)])
def test_rectified_high_frequency_fade_is_not_shown_as_a_residual_peak(band_hz):
    sweep = Sweep(start_hz=band_hz[0], stop_hz=band_hz[1], duration_s=1, level_vrms=1)
    curve = analyse_driver(sweep, 45, 1, square=0.1)[0]["residual_peak"]
    assert get_band_levels(curve, 1000, 2000).max() < -95


def test_fitted_harmonics_follow_a_level_profile():
    sweep = Sweep(start_hz=20, stop_hz=2000, duration_s=1, level_vrms=1, level_profile=((20, 6), (200, -6)))
    stimulus = get_stimulus(sweep)
    x = np.pad(stimulus.samples * stimulus.peak_gain, 1000)
    curve = analyse_signal(0.1 * (x + 0.02 * x**2), stimulus).curves["h2"]
    assert curve.db == pytest.approx(-40 + sweep.get_profile_db(curve.hz), abs=1)


def test_rectified_fade_in_is_not_shown_as_a_residual_peak():
    stimulus = get_stimulus(RECIPES["tweeter"].steps[0].sweep)
    x = np.pad(stimulus.samples, 1000)
    curve = analyse_signal(0.1 * (x + 0.1 * x**2), stimulus).curves["residual_peak"]
    assert curve.hz[0] < 950
    assert curve.db.max() < -80


def test_white_noise_gives_residual_curves_without_a_notch(recipe):
    stimulus = get_stimulus(recipe.steps[0].sweep)
    takes = [analyse_signal(make_recording(stimulus, noise=1e-4, seed=seed), stimulus).curves for seed in range(8)]
    mean_db = {name: np.mean([curves[name].db for curves in takes], axis=0) for name in RESIDUAL_CURVES}
    band_fraction = 1 - 9.5 * takes[0]["rub_buzz"].hz / (stimulus.rate_hz / 2)
    assert mean_db["rub_buzz"] == pytest.approx(10 * np.log10(2 * 1e-4**2 * band_fraction / 0.1**2), abs=2)
    assert np.ptp(mean_db["residual_peak"]) < 10
    assert mean_db["crest"] == pytest.approx(9, abs=3)


def test_order_12_reads_its_level_in_rub_and_buzz(recipe):
    sweep = recipe.steps[0].sweep
    stimulus = get_stimulus(sweep)
    curve = analyse_signal(make_recording(stimulus, {12: -60}), stimulus).curves["rub_buzz"]
    # The test signal fades in with the sweep, and fades out from 96% of Nyquist.
    lower_hz, upper_hz = 1.5 * sweep.min_hz, 0.93 * get_curve_range_hz(sweep, "rub_buzz")[1]
    assert get_band_levels(curve, lower_hz, upper_hz) == pytest.approx(-60, abs=1.3)
    assert get_band_levels(curve, max(lower_hz, 120), upper_hz) == pytest.approx(-60, abs=0.3)


@pytest.mark.parametrize("sweep", [WIDE_SWEEP, *(recipe.steps[0].sweep for recipe in RECIPES.values())])
def test_each_curve_accepts_a_limit_over_its_range_and_no_further(sweep):
    stimulus = get_stimulus(sweep)
    measurement = Measurement(analyse_signal(make_recording(stimulus), stimulus))
    assert measurement.curves.keys() == {"response", *END_ORDERS}
    for name in measurement.curves:
        min_hz, max_hz = get_curve_range_hz(sweep, name)
        hz = measurement.get_curve(name, (min_hz, max_hz)).hz
        assert 0.95 * max_hz < hz[-1] <= max_hz
        max_omitted_s = 0 if name in ("response", "rub_buzz") else max(2 / min_hz, 0.012)
        assert min_hz <= hz[0] < 1.04 * stimulus.time_to_hz(np.array(max_omitted_s))
    with pytest.raises(StationError, match="Shorten the limit"):
        measurement.get_curve("h5", (sweep.min_hz, 1.06 * get_curve_range_hz(sweep, "h5")[1]))


def test_shortest_valid_sweep_has_harmonic_curves():
    stimulus = get_stimulus(Sweep(start_hz=20, stop_hz=2000, duration_s=0.1, level_vrms=1))
    assert analyse_signal(make_recording(stimulus), stimulus).curves["thd"].hz[0] < 40


def test_sweep_above_the_residual_range_has_the_judge_input_and_no_residual_curves():
    sweep = Sweep(start_hz=3000, stop_hz=20_000, duration_s=0.2, level_vrms=1)
    stimulus = get_stimulus(sweep)
    analysis = analyse_signal(make_recording(stimulus), stimulus)
    assert get_curve_range_hz(sweep, "rub_buzz") == (3000, 2000)
    assert analysis.curves.keys().isdisjoint(RESIDUAL_CURVES)
    assert analysis.maps["rub_buzz"].size == 225


def test_a_falling_sweep_refuses_a_distortion_limit_below_its_curve():
    sweep = Sweep(start_hz=20_000, stop_hz=20, duration_s=0.3, level_vrms=1)
    stimulus = get_stimulus(sweep)
    first_hz = analyse_signal(make_recording(stimulus), stimulus).curves["thd"].hz[0]
    assert 207 <= first_hz < 1.04 * 207  # 9 ln(1000) / 0.3 s
    Step(name="falling", sweep=sweep, checks={"thd": {"upper": [[207, -20], [1000, -20]]}})
    with pytest.raises(ValueError, match="this sweep measures it from 207 to 12000 Hz"):
        Step(name="falling", sweep=sweep, checks={"thd": {"upper": [[30, -20], [1000, -20]]}})
