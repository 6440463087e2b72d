import numpy as np
import pytest
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter

from benchmarks.librosa_peer import import_librosa
from station.sound_classification import vmd
from station.sound_classification.cepstra import (
    Framing,
    apply_pre_emphasis,
    compute_deltas,
    compute_lpcc,
    compute_mfcc,
    solve_levinson_durbin,
)
from station.sound_classification.features import extract_training_rows, get_feature_names, resample_signal
from station.sound_classification.presets import ClassificationMethod, FeatureSet, Learner
from station.sound_classification.ranking import compute_fisher_ratio, compute_relieff_weights
from station.sound_classification.texture import compute_texture_features
from tests.station.sound_classification.clips import synthesise_sound


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def generate_tone(cycles, size=2000):
    return np.cos(2 * np.pi * cycles * np.arange(size))


@pytest.mark.parametrize(
    ("framing", "count", "bands"), [(Framing(22050, 2048, 512), 20, 128), (Framing.from_durations(16000), 13, 26)]
)
def test_mfcc_agrees_with_librosa(framing, count, bands, rng):
    librosa = import_librosa()
    samples = np.pad(synthesise_sound("hum", framing.rate_hz, 2, rng), (0, 5000)).astype(np.float32)
    settings = {"n_fft": framing.size, "hop_length": framing.hop, "n_mels": bands, "n_mfcc": count}
    expected, actual = (
        librosa.feature.mfcc(y=samples, sr=framing.rate_hz, **settings).T,
        compute_mfcc(samples, framing, count, bands),
    )
    assert actual == pytest.approx(expected, abs=0.01)
    assert compute_deltas(actual) == pytest.approx(
        librosa.feature.delta(expected, width=5, axis=0, mode="nearest"), abs=0.01
    )


def test_pre_emphasis_is_a_first_difference():
    assert apply_pre_emphasis(np.array([1, 1, 0], np.float32)) == pytest.approx([1, 0.03, -0.97], abs=1e-6)


def test_levinson_durbin_solves_the_normal_equations(rng):
    samples = lfilter([1], [1, -0.9, 0.4], rng.standard_normal(500))
    lags = np.correlate(samples, samples, "full")[499:512]
    assert solve_levinson_durbin(lags[None])[0] == pytest.approx(solve_toeplitz(lags[:-1], lags[1:]), abs=1e-6)


def test_lpcc_of_an_all_pole_sound_is_the_sum_of_its_poles_powers(rng):
    poles, orders = 0.9 * np.exp([0.7j, -0.7j]), np.arange(1, 13)
    samples = lfilter([1], np.poly(poles).real, rng.standard_normal(80_000)).astype(np.float32)
    expected = (poles[:, None] ** orders).sum(axis=0).real / orders
    assert compute_lpcc(samples, Framing(16000, 4000, 2000), 12).mean(axis=0) == pytest.approx(expected, abs=0.02)


def test_vmd_agrees_with_vmdpy(rng):
    vmdpy = pytest.importorskip("vmdpy")
    samples = (
        generate_tone(0.01) + 0.5 * generate_tone(0.12) + 0.25 * generate_tone(0.3) + 0.1 * rng.standard_normal(2000)
    )
    expected, _, centres = vmdpy.VMD(samples, vmd.BANDWIDTH_PENALTY, 0, 3, False, 1, 1e-7)
    actual = vmd.decompose_modes(samples.astype(np.float32), 3, tolerance=1e-10)
    assert actual.centres == pytest.approx(centres[-1], abs=1e-5)
    assert actual.centres == pytest.approx([0.01, 0.12, 0.3], abs=1e-3)
    assert actual.samples == pytest.approx(expected, abs=2e-3)


def test_kurtosis_of_a_tone_and_of_noise(rng):
    assert vmd.compute_kurtosis(np.array([generate_tone(0.01, 50_000), rng.standard_normal(50_000)])) == pytest.approx(
        [1.5, 3], abs=0.1
    )


def test_the_main_modes_keep_a_burst_and_drop_the_noise(rng):
    burst = generate_tone(0.1, 16_000) * np.exp(-(((np.arange(16_000) - 8000) / 600) ** 2))
    noise = 0.2 * rng.standard_normal(16_000)
    assert np.std(vmd.reconstruct_from_main_modes((burst + noise).astype(np.float32)) - burst) < 0.5 * noise.std()


@pytest.mark.parametrize("labels", [np.arange(90) % 3, (np.arange(90) < 30).astype(int)])
def test_relieff_agrees_with_skrebate(labels, rng):
    skrebate = pytest.importorskip("skrebate")
    rows = rng.standard_normal((90, 6)) + labels[:, None] * np.linspace(0, 2, 6)
    assert compute_relieff_weights(rows, labels, 5) == pytest.approx(
        skrebate.ReliefF(n_neighbors=5).fit(rows, labels).feature_importances_
    )


def test_relieff_detects_feature_interaction_and_fisher_ratio_does_not(rng):
    rows = rng.uniform(-1, 1, (400, 5))
    labels = (rows[:, 0] * rows[:, 1] > 0).astype(int)
    assert compute_relieff_weights(rows, labels)[:2].min() > 5 * np.abs(compute_relieff_weights(rows, labels)[2:]).max()
    assert compute_fisher_ratio(rows, labels).max() < 0.03


def test_fisher_ratio_in_closed_form():
    rows = np.array([[-1, 7], [1, 7], [3, 7], [5, 7]], float)
    assert compute_fisher_ratio(rows, np.array([0, 0, 1, 1])) == pytest.approx([4, 0], rel=1e-4)


@pytest.mark.parametrize("from_hz", [8000, 22050, 44101, 96000])
def test_resampling_keeps_a_tone(from_hz):
    actual = resample_signal(generate_tone(1000 / from_hz, from_hz // 4).astype(np.float32), from_hz, 16000)
    assert actual[200:3800] == pytest.approx(generate_tone(1 / 16, 4000)[200:3800], abs=0.01)


def test_texture_does_not_depend_on_level(rng):
    samples = synthesise_sound("ticks", 16000, 0.5, rng).astype(np.float32)
    assert compute_texture_features(samples / 1024, 16000) == pytest.approx(
        compute_texture_features(samples, 16000), abs=1e-3
    )


@pytest.mark.parametrize("features", FeatureSet)
@pytest.mark.parametrize("samples", [[0], [0.5], [1, -1, 1], [0] * 900 + [1] + [0] * 900, [1, -1] * 2000])
def test_degenerate_signals_give_finite_features(features, samples):
    method = ClassificationMethod(features, Learner.KERNEL, vmd=features is FeatureSet.LPCC)
    rows, augmented_rows = extract_training_rows(np.array(samples, np.float32), 22050, method)
    assert rows.shape[1] == len(set(get_feature_names(features)))
    assert len(rows)
    assert np.isfinite(rows if augmented_rows is None else np.vstack([rows, augmented_rows])).all()
