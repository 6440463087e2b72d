import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from station.analysis.pipeline import analyse_take
from station.common.errors import StationError
from station.domain.take import Take
from tests.station.analysis.signals import analyse_signal, make_recording, make_test_stimulus

STIMULUS = make_test_stimulus()
NOISE_RMS = 2e-5


@pytest.fixture
def samples():
    return make_recording(STIMULUS, {2: -35, 3: -35}, noise=NOISE_RMS)


def get_problems(samples, **channels):
    return analyse_signal(samples, STIMULUS, **channels).problems


@pytest.mark.parametrize("bit_count", [8, 16, 24])
@pytest.mark.parametrize("gain", [0.3, 9.5])
def test_valid_take_has_no_problem_at_any_bit_depth(samples, bit_count, gain):
    assert get_problems(np.round(gain * samples * 2 ** (bit_count - 1)) / 2 ** (bit_count - 1)) == ()


@pytest.mark.parametrize(("gain", "rail"), [(10.3, 1), (40, 1), (6, 0.5)])
def test_clipping_is_detected(samples, gain, rail):
    assert get_problems((gain * samples).clip(-rail, rail)) == ("clipped",)


def test_a_clipped_click_is_clipping_and_a_float_over_full_scale_is_not(samples):
    assert get_problems(30 * samples) == ()
    samples[9000:9003] = 1
    assert "clipped" in get_problems(samples)


@pytest.mark.parametrize("noise", [0, 1e-4])
def test_silence_is_detected(noise):
    assert get_problems(noise * np.random.default_rng(0).standard_normal(30_000)) == ("silent",)


def test_unit_is_dead_only_with_a_loopback_sweep_and_microphone_noise(samples):
    hiss = NOISE_RMS * np.random.default_rng(0).standard_normal(samples.size)
    assert analyse_signal(hiss, STIMULUS, loopback=samples).unit_is_dead
    assert get_problems(0 * hiss, loopback=samples) == ("silent",)
    assert get_problems(hiss, loopback=hiss) == ("silent",)


@pytest.mark.parametrize("index", [3000, 12_345, 23_000])
@pytest.mark.parametrize("length", [8, 64, 1024])
def test_run_of_zeros_is_a_dropout(samples, index, length):
    samples[index : index + length] = 0
    assert get_problems(samples) == ("dropout",)


@pytest.mark.parametrize("index", [4321, 10_025, 15_500, 22_222])  # not on a crest, where one sample makes no step
@pytest.mark.parametrize("lost_count", [1, -1, 7, 256, -512])
def test_dropped_or_repeated_samples_are_a_dropout(index, lost_count):
    # Strong harmonics can mask a slip of one sample.
    samples = make_recording(STIMULUS, {2: -55, 3: -55}, noise=NOISE_RMS)
    assert get_problems(np.concatenate([samples[:index], samples[index + lost_count :]])) == ("dropout",)


@pytest.mark.parametrize("ring_q", [None, 2, 15])
def test_defect_clicks_are_not_a_dropout(samples, ring_q):
    rng = np.random.default_rng(1)
    for _ in range(10):
        clicks = np.zeros(samples.size)
        clicks[rng.integers(1000, 24_000, 3)] = rng.uniform(0.002, 0.2)
        if ring_q:
            clicks = signal.lfilter(*signal.iirpeak(rng.uniform(2000, 12_000), ring_q, 48_000), clicks)
        assert get_problems(samples + clicks) == ()


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e30])
@pytest.mark.parametrize("channel", ["microphone", "ambient"])
def test_non_finite_or_out_of_range_sample_is_a_dropout(samples, value, channel):
    channels = {"microphone": samples, "ambient": samples / 100}
    channels[channel][9000] = value
    analysis = analyse_signal(channels["microphone"], STIMULUS, ambient=channels["ambient"])
    assert analysis.problems == ("dropout",)
    assert all(np.isfinite(curve.db).all() for curve in analysis.curves.values())


def test_sound_card_glitch_flag_is_a_dropout(samples):
    assert analyse_take(Take(48_000, samples.astype(np.float32), glitched=True), STIMULUS).problems == ("dropout",)


@pytest.mark.parametrize("recorded_slice", [np.s_[:24_200], np.s_[:15_000], np.s_[:5000], np.s_[2000:]])
def test_truncated_recording_is_cut_short(samples, recorded_slice):
    assert get_problems(samples[recorded_slice]) == ("cut_short",)


def test_truncated_recording_with_zero_padding_is_invalid(samples):
    samples[20_000:] = 0
    assert get_problems(samples) in (("cut_short",), ("dropout",))


@pytest.mark.parametrize(
    "other_sweep", [(100, 8000, 0.55), (100, 8000, 1), (20, 20_000, 0.5), (200, 16_000, 0.5), (100, 8000, 0.5, 44_100)]
)
def test_different_sweep_is_the_wrong_stimulus(other_sweep):
    analysis = analyse_signal(make_recording(make_test_stimulus(*other_sweep), delay=6000, noise=NOISE_RMS), STIMULUS)
    assert analysis.problems == ("wrong_stimulus",)
    assert not analysis.curves


def test_a_noiseless_linear_or_wider_sweep_is_no_dropout():
    linear = 0.1 * signal.chirp(np.arange(24_000) / 48_000, 100, 0.5, 8000)
    for other_sweep in (np.pad(linear, 9000), make_recording(make_test_stimulus(100, 10_000), delay=9000)):
        assert get_problems(other_sweep) == ("wrong_stimulus",)


def test_sweep_with_the_same_rate_and_a_lower_band_is_invalid():
    assert get_problems(np.pad(make_recording(make_test_stimulus(50, 4000, 0.5), noise=NOISE_RMS), 6000)) != ()


def test_a_tone_or_a_falling_sweep_is_the_wrong_stimulus(samples):
    assert get_problems(0.1 * np.sin(np.arange(30_000) / 7)) == ("wrong_stimulus",)
    assert get_problems(samples[::-1]) == ("wrong_stimulus",)


def test_another_rate_is_refused(samples):
    with pytest.raises(StationError, match=r"44100 Hz.*48000 Hz"):
        analyse_take(Take(44_100, samples.astype(np.float32)), STIMULUS)


@given(st.integers(0, 28_000), st.integers(0, 28_000), st.sampled_from([0, 1e-30, 1e-6, 1, 1e5]))
def test_any_segment_at_any_level_gives_finite_curves_or_a_problem(start, length, gain):
    analysis = analyse_signal(gain * make_recording(STIMULUS, noise=NOISE_RMS)[start : start + length], STIMULUS)
    assert analysis.problems or analysis.curves
    assert all(np.isfinite(curve.db).all() for curve in analysis.curves.values())
