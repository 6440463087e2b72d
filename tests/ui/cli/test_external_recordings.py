"""The file commands on recordings of an external player, through a closed-form loudspeaker."""

import numpy as np
import pytest
import soundfile
from scipy import signal

from station.store.analysis_loader import reanalyse_take
from station.store.take_file import read_analysis

RATE_HZ = 48_000
HIGH_PASS = signal.butter(2, 300, "highpass", fs=RATE_HZ, output="sos")
SWEEP = "sweep = { start_hz = 100, stop_hz = 8000, duration_s = 0.5, level_dbfs = -6 }"
STEPS = f"""[[steps]]
name = "sweep"
{SWEEP}
[[steps]]
name = "tone"
tone = {{ frequency_hz = 700, duration_s = 0.3, level_dbfs = -12 }}
"""


@pytest.fixture
def export_recipe(buzzline, tmp_path):
    """A function that returns the path of an external recipe, and the samples of its stimulus file."""

    def export_files(stimuli=SWEEP):
        recipe_path, stimulus_path = tmp_path / "recipe.toml", tmp_path / "stimulus.wav"
        recipe_path.write_text(f'name = "external"\nplayback = {{ mode = "external" }}\n{stimuli}')
        assert buzzline("sweep", recipe_path, "--out", stimulus_path).status == 0
        return recipe_path, soundfile.read(stimulus_path)[0]

    return export_files


def write_recording(path, played, rate_hz=RATE_HZ, delay_s=0.0, drift_ppm=0, gain=0.5):
    pressure = gain * signal.sosfilt(HIGH_PASS, np.pad(played, (round(delay_s * RATE_HZ), 0)))
    samples = signal.resample(pressure, round(pressure.size * rate_hz / RATE_HZ / (1 + drift_ppm * 1e-6)))
    samples += np.random.default_rng(0).normal(0, 1e-5, samples.size)
    soundfile.write(path, samples.clip(-1, 1), rate_hz, "PCM_24")
    return path


def test_exported_file_has_its_true_level_and_silences(export_recipe, tmp_path):
    _, samples = export_recipe()
    assert soundfile.info(tmp_path / "stimulus.wav").subtype == "PCM_24"
    assert 20 * np.log10(np.abs(samples).max()) == pytest.approx(-6, abs=0.001)
    assert samples.size == 2 * RATE_HZ
    assert not samples[:RATE_HZ].any()
    assert not samples[-RATE_HZ // 2 :].any()


@pytest.mark.parametrize(("rate_hz", "delay_s", "drift_ppm"), [(44_100, 2.3, 2000), (96_000, 0.1, -2000)])
def test_curves_are_independent_of_rate_delay_and_drift(buzzline, export_recipe, tmp_path, rate_hz, delay_s, drift_ppm):
    recipe_path, played = export_recipe(STEPS)
    path = write_recording(tmp_path / "unit.wav", played, rate_hz, delay_s, drift_ppm)
    rows = buzzline("analyse", path, "--recipe", recipe_path, "--json").rows
    for row, level_dbfs in zip(rows, (-6, -12), strict=True):
        assert (row["problems"], row["warnings"]) == ([], [])
        hz, db = (np.array(row["curves"]["response"][key]) for key in ("hz", "db"))
        expected_db = level_dbfs + 20 * np.log10(0.5 * np.abs(signal.freqz_sos(HIGH_PASS, hz, fs=RATE_HZ)[1]))
        is_inside = (hz > 200) & (hz < 7000)
        assert db[is_inside] == pytest.approx(expected_db[is_inside], abs=0.1)


def test_delay_is_measured_from_the_start_of_the_file(buzzline, export_recipe, tmp_path):
    recipe_path, played = export_recipe()
    path = write_recording(tmp_path / "unit.wav", played, 44_100, delay_s=0.7)
    (row,) = buzzline("analyse", path, "--recipe", recipe_path, "--json").rows
    assert row["delay_s"] == pytest.approx(1.7, abs=0.002)


def test_stored_audio_gives_the_same_analysis(buzzline, export_recipe, tmp_path):
    recipe_path, played = export_recipe()
    paths = [write_recording(tmp_path / f"{gain}.wav", played, 44_100, 0.2, 900, gain) for gain in (0.5, 3)]
    assert buzzline("judge", recipe_path, *paths, "--log", "--json").get_column("verdict") == ["unjudged", "retest"]
    problems = set()
    for row in buzzline("units", "--json").rows:
        stored, recomputed = (load(tmp_path / row["path"]) for load in (read_analysis, reanalyse_take))
        assert recomputed.problems == stored.problems
        assert recomputed.curves["rub_buzz"].db == pytest.approx(stored.curves["rub_buzz"].db, abs=0.05)
        problems.add(recomputed.problems)
    assert problems == {(), ("clipped",)}


def test_low_sample_rate_is_refused(buzzline, export_recipe, tmp_path):
    recipe_path, played = export_recipe()
    result = buzzline("judge", recipe_path, write_recording(tmp_path / "unit.wav", played, 16_000))
    assert result.status == 2
    assert "is at 16000 Hz, and this recipe needs 44100" in result.err


def test_wrong_playback_speed_and_silence_are_retests(buzzline, export_recipe, tmp_path):
    recipe_path, played = export_recipe()
    slow_path = write_recording(tmp_path / "slow.wav", played, drift_ppm=(44_100 / RATE_HZ - 1) * 1e6)
    rows = buzzline("judge", recipe_path, slow_path, write_recording(tmp_path / "silent.wav", 0 * played), "--json")
    assert rows.get_column("verdict") == ["retest", "retest"]
