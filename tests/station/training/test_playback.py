import numpy as np
import pytest

from station.analysis.sweep import get_stimulus
from station.common.scores import compute_logit, format_score, shift_score
from station.training.playback import PLAYBACK_PEAK, compute_spectrogram, normalise_for_playback


@pytest.mark.parametrize("tone_hz", [1000, 7321, 19_000])
def test_spectrogram_shows_burst_at_its_position_frequency_and_level(phone, tone_hz):
    stimulus = get_stimulus(phone.sweep)
    time_s = np.arange(stimulus.size) / stimulus.rate_hz
    envelope = np.exp(-(((time_s - stimulus.hz_to_time(600)) / 0.03) ** 2))
    result = compute_spectrogram(0.1 * envelope * np.sin(2 * np.pi * tone_hz * time_s), stimulus)
    column, row = np.unravel_index(result.db.argmax(), result.db.shape)
    assert np.geomspace(*result.sweep_hz, result.db.shape[0])[column] == pytest.approx(600, rel=0.03)
    assert np.geomspace(*result.spectrum_hz, result.db.shape[1])[row] == pytest.approx(tone_hz, rel=0.04)
    assert result.db.max() == pytest.approx(-20, abs=0.3)


def test_normalisation_preserves_level_relative_to_louder_reference():
    samples = np.full(4800, 0.001, np.float32)
    assert normalise_for_playback(samples, 48_000, reference_peak=0.01).max() == pytest.approx(PLAYBACK_PEAK / 10)
    assert normalise_for_playback(samples, 48_000, reference_peak=0.0001).max() == pytest.approx(PLAYBACK_PEAK)


def test_scores_near_0_and_1_keep_significant_digits():
    assert [format_score(score) for score in (0, 0.00042, 0.5, 0.99958)] == ["0.000000", "0.00042", "0.50", "0.99958"]
    assert compute_logit(shift_score(0.2, 3)) == pytest.approx(compute_logit(0.2) + 3)
