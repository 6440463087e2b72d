"""Recordings of a closed-form loudspeaker that passed through an ordinary resampler."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import signal

from station.analysis.resampler_images import IMAGE_LEVEL_MAP, NO_IMAGE_DB
from station.analysis.sequence_audio import split_recording
from station.analysis.stimuli import generate_signal, measure_take
from station.analysis.sweep import get_stimulus
from station.domain.take import Take
from station.domain.verdict import Verdict
from station.judge.decision import decide_verdict
from station.judge.image_limit import POOR_RESAMPLER, exceeds_image_limit, fit_image_limit
from tests.station.external_recipes import TONE_STEP, make_external_recipe

RATE_HZ, PAD_SIZE = 48_000, 9600
SWEEP = {"start_hz": 100, "stop_hz": 8000, "duration_s": 0.5, "level_dbfs": -6}
RISING_STEP = {"name": "sweep", "sweep": SWEEP}
FALLING_STEP = {"name": "sweep", "sweep": SWEEP | {"start_hz": 8000, "stop_hz": 100}}


def resample_ideally(samples):
    return signal.resample(samples, samples.size * 147 // 160)


def resample_polyphase(samples):
    return signal.resample_poly(samples, 147, 160)


def resample_linearly(samples):
    return np.interp(np.arange(0, samples.size - 1, 160 / 147), np.arange(samples.size), samples)


def analyse_recording(step, resample, added=0.0):
    recipe = make_external_recipe(step)
    stimulus = recipe.steps[0].stimulus
    pressure = np.pad(0.3 * generate_signal(stimulus) + added, PAD_SIZE)
    pressure = pressure + np.random.default_rng(0).normal(0, 1e-5, pressure.size)
    (take,) = split_recording(Take(44_100, resample(pressure).astype(np.float32)), recipe)
    return measure_take(take, stimulus).analysis


@pytest.mark.parametrize("step", [RISING_STEP, FALLING_STEP])
def test_images_of_a_sweep_are_subtracted(step):
    expected, actual = (analyse_recording(step, resample) for resample in (resample_ideally, resample_polyphase))
    assert expected.maps[IMAGE_LEVEL_MAP] == NO_IMAGE_DB
    assert -80 < actual.maps[IMAGE_LEVEL_MAP][0] < -60
    assert not exceeds_image_limit(actual, None)
    assert np.quantile(actual.curves["residual_rms"].db - expected.curves["residual_rms"].db, 0.95) < 2


def test_high_order_harmonic_is_not_subtracted():
    stimulus = get_stimulus(make_external_recipe(RISING_STEP).steps[0].stimulus)
    times_s = np.arange(stimulus.size) / RATE_HZ
    envelope = 3e-4 * np.clip((1200 - stimulus.time_to_hz(times_s)) / 200, 0, 1) * stimulus.envelope
    analysis = analyse_recording(
        RISING_STEP, resample_polyphase, envelope * np.sin(14 * stimulus.time_to_phase(times_s))
    )
    curve = analysis.curves["rub_buzz"]
    assert curve.db[(curve.hz > 200) & (curve.hz < 900)] == pytest.approx(-60, abs=1.5)


def test_strong_images_are_a_retest_unless_the_judge_was_trained_with_them():
    analysis = analyse_recording(RISING_STEP, resample_linearly)
    clean_judge = SimpleNamespace(arrays=fit_image_limit([analyse_recording(RISING_STEP, resample_ideally)]))
    decision = decide_verdict(analysis, clean_judge)
    assert (decision.verdict, decision.reasons) == (Verdict.RETEST, (POOR_RESAMPLER,))
    assert not exceeds_image_limit(analysis, SimpleNamespace(arrays=fit_image_limit([analysis])))


def test_images_of_a_tone_are_subtracted():
    expected, actual = (analyse_recording(TONE_STEP, resample) for resample in (resample_ideally, resample_polyphase))
    assert actual.curves["tone_noise"].db == pytest.approx(expected.curves["tone_noise"].db, abs=2)


@pytest.mark.parametrize(("hz", "level_db"), [(4400, -40), (4250, -70)])
def test_whistle_that_is_too_strong_or_at_another_frequency_is_not_subtracted(hz, level_db):
    whistle = 0.3 * 10 ** (level_db / 20) * np.sin(2 * np.pi * hz / RATE_HZ * np.arange(round(0.4 * RATE_HZ)))
    analysis = analyse_recording(TONE_STEP, resample_polyphase, whistle)
    assert analysis.curves["tone_noise"].db.max() == pytest.approx(level_db, abs=1.5)
