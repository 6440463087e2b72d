from dataclasses import replace

import numpy as np
import pytest

from calibration.microphone import MicrophoneScale
from station.analysis.result import Problem
from station.analysis.stimuli import generate_signal
from station.analysis.tone import analyse_tone
from station.analysis.tone_signal import get_tone_signal
from station.analysis.wiring import AMBIENT_INPUT_WARNING
from station.common.errors import StationError
from station.domain.stimuli import Sweep, Tone
from station.domain.take import Take
from station.domain.tone_bands import get_tone_band_edges_hz, get_tone_bands_hz

RATE_HZ = 48_000
TONE = Tone(frequency_hz=40, duration_s=1, level_vrms=1)
AMPLITUDE = 0.3


def make_noise(size, rms, seed=0):
    return np.random.default_rng(seed).normal(0, rms, size).astype(np.float32)


def record_tone(tone=TONE, harmonics_db=(), delay_s=0.05, ppm=0, noise_rms=1e-5, seed=0):
    """Return the tone with the (order, dB re fundamental) pairs in `harmonics_db`, on a clock that is `ppm` fast."""
    signal = get_tone_signal(tone)
    times_s = (np.arange(round((delay_s + tone.duration_s + 0.05) * RATE_HZ)) / RATE_HZ - delay_s) * (1 + ppm * 1e-6)
    progress = np.clip(np.minimum(times_s, tone.duration_s - times_s) * RATE_HZ / signal.fade_size, 0, 1)
    phase = 2 * np.pi * tone.frequency_hz * times_s
    wave = np.sin(phase) + sum(10 ** (db / 20) * np.sin(order * phase + order) for order, db in harmonics_db)
    samples = AMPLITUDE * np.sin(np.pi / 2 * progress) ** 2 * wave
    return samples.astype(np.float32) + make_noise(samples.size, noise_rms, seed)


def analyse_samples(microphone, tone=TONE, scale=None, **channels):
    return analyse_tone(Take(RATE_HZ, microphone, **channels), tone, scale)


def get_band_db(curve, hz):
    return curve.db[curve.hz.tolist().index(hz)]


def compute_white_noise_db(rms):
    """Return the level of white noise in each band of TONE, in dB re the fundamental."""
    return 10 * np.log10(rms**2 * np.diff(get_tone_band_edges_hz(TONE)) / (RATE_HZ / 2) / (AMPLITUDE**2 / 2))


def test_bands_run_from_the_second_harmonic_to_the_last_below_nyquist():
    assert get_tone_bands_hz(TONE)[:4] == (80, 100, 125, 160)
    assert get_tone_bands_hz(TONE)[-1] == 20_000
    assert get_tone_bands_hz(TONE.model_copy(update={"sample_rate_hz": 44_100}))[-1] == 16_000


def test_signal_has_no_click():
    power = np.abs(np.fft.rfft(np.pad(generate_signal(TONE).astype(float), (0, RATE_HZ)))) ** 2
    assert generate_signal(TONE).max() == pytest.approx(1)
    assert power[2 * 400 :].sum() < 1e-10 * power.sum()


@pytest.mark.parametrize(("delay_s", "ppm"), [(0, 0), (0.0123, 1000), (1.3, -1000)])
def test_harmonics_are_independent_of_delay_and_drift(delay_s, ppm):
    analysis = analyse_samples(record_tone(TONE, [(2, -30), (3, -40), (25, -60), (400, -50)], delay_s, ppm))
    curves = analysis.curves
    assert analysis.problems == ()
    assert analysis.delay_s == pytest.approx(delay_s, abs=0.003)
    assert curves["response"].db == pytest.approx([20 * np.log10(AMPLITUDE)], abs=0.01)
    assert [curves[name].db[0] for name in ("h2", "h3", "thd")] == pytest.approx([-30, -40, -29.586], abs=0.02)
    levels_db = [get_band_db(curves["tone_harmonics"], hz) for hz in (80, 125, 1000, 16_000)]
    assert levels_db == pytest.approx([-30, -40, -60, -50], abs=0.05)
    assert curves["tone_noise"].db.max() < compute_white_noise_db(1e-5).max() + 1


def test_residual_keeps_only_the_high_orders():
    residual = analyse_samples(record_tone(TONE, [(2, -20), (9, -30), (25, -60)])).residual
    assert residual[get_tone_signal(TONE).steady_slice].std() == pytest.approx(AMPLITUDE * 1e-3 / np.sqrt(2), rel=0.02)


def test_white_noise_has_its_density_in_every_band():
    takes_db = [analyse_samples(record_tone(noise_rms=1e-3, seed=seed)).curves["tone_noise"].db for seed in range(20)]
    errors_db = 10 * np.log10(np.mean(10 ** (np.array(takes_db) / 10), axis=0)) - compute_white_noise_db(1e-3)
    assert np.abs(errors_db).max() < 1.5
    assert np.abs(errors_db[-10:]).max() < 0.3


def test_air_leak_lands_between_the_harmonics_and_is_modulated():
    tone = record_tone()
    steady, leak = (
        analyse_samples(tone + make_noise(tone.size, 1e-3, 1) * envelope)
        for envelope in (np.float32(1), tone / np.float32(AMPLITUDE / np.sqrt(2)))
    )
    assert leak.curves["tone_noise"].db[-6:] == pytest.approx(compute_white_noise_db(1e-3)[-6:], abs=1)
    # 2 sin(phi)^2 = 1 - cos(2 phi), so the modulated power is half of the mean.
    assert np.diff(leak.maps["timing"][:2, -1]) == pytest.approx([-3], abs=0.5)
    assert np.diff(steady.maps["timing"][:2, -1]) < -12


def test_microphone_correction_applies_at_each_frequency():
    samples = record_tone(TONE, [(2, -30), (100, -50)], noise_rms=1e-4)
    scale = MicrophoneScale(1, (40, 80, 3000, 6000), (1, 3, 7, 7))
    raw, corrected = analyse_samples(samples).curves, analyse_samples(samples, scale=scale).curves
    assert corrected["response"].db - raw["response"].db == pytest.approx([90.97 - 1], abs=0.01)
    assert corrected["h2"].db == pytest.approx([-32], abs=0.02)
    for name in ("tone_harmonics", "tone_noise"):
        assert get_band_db(corrected[name], 4000) - get_band_db(raw[name], 4000) == pytest.approx(-6, abs=0.01)


def test_settling_resonance_changes_nothing():
    samples = record_tone(TONE, [(2, -40)])
    times_s = (np.arange(samples.size) / RATE_HZ - 0.05).clip(0)
    ringing = 0.1 * np.exp(-times_s / 0.03) * np.sin(2 * np.pi * 95 * times_s)  # Q = 9
    analysis = analyse_samples(samples + ringing.astype(np.float32))
    assert analysis.problems == ()
    assert analysis.curves["h2"].db == pytest.approx([-40], abs=0.01)
    assert analysis.curves["tone_noise"].db.max() < -85


@pytest.mark.parametrize(("frequency_hz", "duration_s"), [(5, 2.4), (240, 0.05), (1000, 0.05), (6000, 0.05)])
@pytest.mark.parametrize("noise_rms", [0, 1e-4])
def test_extreme_tones_are_valid_and_finite(frequency_hz, duration_s, noise_rms):
    tone = Tone(frequency_hz=frequency_hz, duration_s=duration_s, level_vrms=1)
    samples = record_tone(tone, noise_rms=noise_rms)
    analysis = analyse_samples(samples, tone, loopback=samples, ambient=samples / 100 + make_noise(samples.size, 1e-3))
    assert analysis.problems == ()
    assert all(
        np.isfinite(values).all()
        for values in [*analysis.maps.values(), *(curve.db for curve in analysis.curves.values())]
    )


def mute_samples(samples, size, floor_rms=0):
    return np.concatenate([samples[:30_000], make_noise(size, floor_rms), samples[30_000 + size :]])


SWEEP = Sweep(start_hz=20, stop_hz=2000, duration_s=1, level_vrms=1)
INVALID_TAKES = {
    "clipped": (lambda samples: (4 * samples).clip(-1, 1), Problem.CLIPPED),
    "clipped below full scale": (lambda samples: (2 * samples).clip(-0.5, 0.5), Problem.CLIPPED),
    "zeros": (np.zeros_like, Problem.SILENT),
    "noise floor": (lambda samples: make_noise(samples.size, 1e-4), Problem.SILENT),
    "gap": (lambda samples: mute_samples(samples, 64), Problem.DROPOUT),
    "muted output": (lambda samples: mute_samples(samples, 1024, 1e-5), Problem.DROPOUT),
    "lost sample": (lambda samples: np.delete(samples, 30_100), Problem.DROPOUT),
    "repeated block": (lambda samples: np.insert(samples, 30_000, samples[29_744:30_000]), Problem.DROPOUT),
    "NaN": (lambda samples: np.insert(samples, 10, np.nan), Problem.DROPOUT),
    "early end": (lambda samples: samples[:40_000], Problem.CUT_SHORT),
    "late start": (lambda samples: samples[20_000:], Problem.CUT_SHORT),
    "one sample": (lambda samples: samples[:1], Problem.SILENT),
    "other frequency": (lambda _: record_tone(TONE.model_copy(update={"frequency_hz": 42})), Problem.WRONG_STIMULUS),
    "half frequency": (
        lambda _: record_tone(TONE.model_copy(update={"frequency_hz": 20}), [(2, -20)]),
        Problem.WRONG_STIMULUS,
    ),
    "longer tone": (lambda _: record_tone(TONE.model_copy(update={"duration_s": 2})), Problem.WRONG_STIMULUS),
    "sweep": (lambda _: np.pad(AMPLITUDE * generate_signal(SWEEP), 2000), Problem.WRONG_STIMULUS),
}


@pytest.mark.parametrize("name", INVALID_TAKES)
def test_invalid_take_is_detected(name):
    corrupt_samples, expected = INVALID_TAKES[name]
    assert analyse_samples(corrupt_samples(record_tone())).problems == (expected,)


def test_click_in_the_loopback_is_a_dropout():
    loopback = record_tone(seed=1)
    loopback[30_000] += 0.01
    assert analyse_samples(record_tone(), loopback=loopback).problems == (Problem.DROPOUT,)


def test_unit_is_dead_only_if_the_loopback_has_the_tone():
    loopback = record_tone()
    analysis = analyse_samples(make_noise(loopback.size, 1e-4), loopback=loopback)
    assert (analysis.unit_is_dead, analysis.problems) == (True, ())


def test_swapped_inputs_are_named():
    microphone, loopback = record_tone(TONE, [(2, -30)]), record_tone(seed=1)
    ambient = microphone / 100 + make_noise(microphone.size, 1e-3, 2)
    take = Take(RATE_HZ, microphone, ambient, loopback)
    assert analyse_tone(take, TONE).problems == ()
    for name in ("ambient", "loopback"):
        swapped = replace(take, microphone=take.channels[name], **{name: microphone})
        (reason,) = analyse_tone(swapped, TONE).reasons
        assert f"microphone and {name} channels are swapped" in reason.text


def test_unplugged_ambient_input_is_a_warning():
    microphone = record_tone()
    input_noise = make_noise(microphone.size, 1e-5, 1)
    assert analyse_samples(microphone, ambient=input_noise).warnings == (AMBIENT_INPUT_WARNING,)
    assert analyse_samples(microphone, ambient=np.cumsum(input_noise)).warnings == ()


def test_other_sample_rate_is_refused():
    with pytest.raises(StationError, match="44100 Hz"):
        analyse_tone(Take(44_100, record_tone()), TONE)
