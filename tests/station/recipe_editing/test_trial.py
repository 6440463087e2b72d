from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from station.analysis.pipeline import analyse_take
from station.analysis.sweep import get_stimulus
from station.audio.devices import open_fixture
from station.common.errors import StationError
from station.domain.recipe_file import find_shipped_recipes, read_recipe
from station.domain.stimuli import Sweep
from station.domain.take import Take
from station.recipe_editing.curve_export import write_curves
from station.recipe_editing.sweep_advice import get_sweep_advice
from station.recipe_editing.trial import compute_noise_floor, run_trial
from station.store.takes import TakeFilter
from tests.station.recipe_editing.conftest import modify_recipe


def measure_trial(store, recipe):
    return run_trial(store, open_fixture("simulated", recipe), recipe)


def test_trial_is_not_stored_and_excessive_level_is_not_played(store, phone):
    trial = measure_trial(store, phone)
    assert not trial.problems
    assert trial.signal_to_noise_db > 20
    assert (trial.measurement.curves["response"].db > trial.noise_floor["response"].db + 20).all()
    assert (store.takes.count_takes(TakeFilter()), store.recipes.list_stored_names()) == (0, [])
    overdriven_recipe = modify_recipe(phone, "cycle.max_level_vrms=", "sweep.level_vrms=31")
    fixture = open_fixture("simulated", overdriven_recipe)
    with pytest.raises(StationError, match="at most 30 V"):
        run_trial(store, fixture, overdriven_recipe)
    assert fixture.voltmeter_vrms == 0


def test_linear_unit_in_noise_measures_the_noise_floor(phone):
    stimulus, rng = get_stimulus(phone.sweep), np.random.default_rng(1)
    samples = np.pad(0.1 * stimulus.samples, (700, 9000))
    sweep_noise, idle_noise = (1e-3 * rng.standard_normal((2, samples.size))).astype(np.float32)
    analysis = analyse_take(Take(48_000, samples + sweep_noise), stimulus)
    noise_floor = compute_noise_floor(idle_noise, analysis, phone.sweep, None)
    for name in ("h2", "h5", "thd", "rub_buzz", "residual_peak", "residual_rms"):
        assert np.median(analysis.curves[name].db - noise_floor[name].db) == pytest.approx(0, abs=1.5), name


def compute_errors_db(sweep):
    """Return a known system's response map and H2 errors in dB, in the first octave after the fade; NaN if omitted."""
    stimulus, omega = get_stimulus(sweep), 4 * np.pi * sweep.min_hz
    b, a = signal.bilinear([1, 0, 0], [1, omega, omega**2], 48_000)
    samples = signal.lfilter(b, a, np.pad(0.2 * (stimulus.samples + 0.02 * stimulus.samples**2), (500, 20_000)))
    analysis = analyse_take(Take(48_000, samples.astype(np.float32)), stimulus)
    curves = analysis.curves | {"response": replace(analysis.curves["response"], db=analysis.maps["response"])}
    hz = np.geomspace(1.26, 2, 20) * sweep.min_hz
    fundamental_db, h2_db = (20 * np.log10(np.abs(signal.freqz(b, a, order * hz, fs=48_000)[1])) for order in (1, 2))
    expected_db = {"response": fundamental_db + 20 * np.log10(0.2), "h2": h2_db - fundamental_db - 40}
    measured_db = {name: np.interp(hz, curves[name].hz, curves[name].db, left=np.nan) for name in expected_db}
    return [np.fmax.reduce(np.abs(measured_db[name] - expected_db[name])) for name in expected_db]


def test_advised_durations_remove_the_reported_errors():
    sweep = Sweep(start_hz=20, stop_hz=2000, duration_s=0.2, level_vrms=1)
    assert get_sweep_advice(sweep).is_severe
    assert compute_errors_db(sweep)[0] > 2
    sweep = sweep.model_copy(update={"duration_s": get_sweep_advice(sweep).duration_s})
    assert get_sweep_advice(sweep) is None
    assert np.max(compute_errors_db(sweep)) < 1.5
    sweep = sweep.model_copy(update={"start_hz": 2000, "stop_hz": 20})
    assert not get_sweep_advice(sweep).is_severe
    assert compute_errors_db(sweep)[0] < 1
    assert np.isnan(compute_errors_db(sweep)[1])
    sweep = sweep.model_copy(update={"duration_s": get_sweep_advice(sweep).duration_s})
    assert get_sweep_advice(sweep) is None
    assert np.max(compute_errors_db(sweep)) < 1.5


def test_exported_files_contain_the_curves(store, phone, tmp_path):
    trial = measure_trial(store, modify_recipe(phone, "channels.loopback=3", "channels.current=4"))
    for name in ("a.CSV", "a.frd", "a.zma"):
        write_curves(tmp_path / name, trial.measurement, trial.noise_floor)
    curves, impedance = trial.measurement.curves, trial.measurement.impedance
    hz, db, _ = np.loadtxt(tmp_path / "a.frd").T
    assert np.allclose([hz, db], [curves["response"].hz, curves["response"].db], atol=1e-3)
    _, ohms, degrees = np.loadtxt(tmp_path / "a.zma").T
    assert np.allclose(ohms * np.exp(1j * np.radians(degrees)), impedance.ohms, rtol=1e-3)
    table = np.genfromtxt(tmp_path / "a.CSV", delimiter=",", names=True)
    h5 = table["h5_dB_re_fundamental"]
    assert np.allclose(h5[~np.isnan(h5)], curves["h5"].db, atol=1e-3)
    assert np.allclose(table["response_noise_floor_dB_SPL"], trial.noise_floor["response"].db, atol=1e-3)
    with pytest.raises(StationError, match="no impedance"):
        write_curves(tmp_path / "b.zma", replace(trial.measurement, impedance=None))


def test_no_shipped_sweep_is_too_fast():
    steps = [step for path in find_shipped_recipes().values() for step in read_recipe(path).steps if step.sweep]
    assert [step.sweep for step in steps if get_sweep_advice(step.sweep)] == []
