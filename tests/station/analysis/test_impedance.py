from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from station.analysis import channel
from station.analysis.added_mass import compute_mechanical_parameters
from station.analysis.impedance import measure_impedance
from station.analysis.pipeline import analyse_take
from station.analysis.resonance import Resonance, fit_driver
from station.analysis.sweep import get_stimulus
from station.common.errors import StationError
from station.recipe_editing.impedance_file import read_resonance
from station.store.recipes import RecipeRepository
from tests.station.checks.rig import (
    ALL_CHANNELS,
    copy_recipe,
    make_evaluator,
    make_line,
    measure_calibrated,
    measure_unit,
)

HZ = np.geomspace(10, 5000, 200)


def compute_model_ohms(re_ohm, fs_hz, qms, qes, le_h=5e-4):
    return re_ohm + 2j * np.pi * HZ * le_h + re_ohm * qms / qes / (1 + 1j * qms * (HZ / fs_hz - fs_hz / HZ))


@pytest.mark.parametrize("expected", [(6, 45, 2, 0.5), (3.2, 28, 14, 0.3), (30, 400, 0.8, 2), (7, 900, 5, 9)])
def test_fit_recovers_the_parameters_of_an_ideal_driver(expected):
    assert tuple(vars(fit_driver(HZ, compute_model_ohms(*expected)).resonance).values()) == pytest.approx(
        expected, rel=1e-3
    )


@pytest.mark.parametrize(
    "ohms",
    [
        8 + 2j * np.pi * HZ * 1e-3,
        compute_model_ohms(6, 5, 2, 0.5),
        compute_model_ohms(6, 45, 2, 0.5) * np.nan,
        np.zeros(HZ.size, complex),
    ],
    ids=["a coil", "below the band", "not a number", "zero"],
)
def test_curve_without_a_resonance_gives_no_fit(ohms):
    assert fit_driver(HZ, ohms) is None


@pytest.mark.parametrize("level_fraction", [0.1, 1])
@pytest.mark.parametrize("name", ["phone", "headphone", "woofer", "tweeter"])
def test_simulated_parameters_are_recovered_at_low_and_high_levels(tmp_path, name, level_fraction):
    recipe = RecipeRepository(tmp_path).load_current_recipe(name)
    sweep = recipe.sweep.model_copy(update={"level_vrms": level_fraction * recipe.sweep.level_vrms})
    recipe = copy_recipe(recipe, sweep=sweep, channels=ALL_CHANNELS)
    for serial in ("A1001", "A2002"):
        actual, expected = measure_unit(recipe, serial).impedance.resonance, make_line(recipe).make_unit(serial).driver
        assert actual.fs_hz == pytest.approx(expected.fs_hz, rel=0.01)
        for key in ("re_ohm", "qms", "qes", "qts"):
            assert getattr(actual, key) == pytest.approx(getattr(expected, key), rel=0.03), key


def test_impedance_curve_excludes_the_sense_resistor(phone):
    recipe = copy_recipe(phone, sweep=phone.sweep.model_copy(update={"level_vrms": 0.15}), channels=ALL_CHANNELS)
    curve, driver = measure_unit(recipe, 1).impedance, make_line(recipe).make_unit(1).driver
    s = 2j * np.pi * curve.hz
    expected = (
        driver.re_ohm + s * driver.le_h + driver.bl_tm**2 / (driver.mms_kg * s + driver.rms_kg_s + driver.kms_n_m / s)
    )
    assert curve.ohms[5:-5] == pytest.approx(expected[5:-5], rel=0.005)


def test_a_loopback_without_the_sweep_gives_no_impedance(phone):
    recipe = copy_recipe(phone, channels=ALL_CHANNELS)
    take = make_line(recipe).simulate_take(make_line(recipe).make_unit(1))
    for invalid_loopback in (take.loopback * 0, take.loopback * np.nan):
        assert measure_calibrated(recipe, replace(take, loopback=invalid_loopback)).impedance is None


def test_shared_aligner_correlates_each_channel_once_with_identical_results(phone, monkeypatch):
    recipe = copy_recipe(phone, channels=ALL_CHANNELS)
    line, stimulus, sense = make_line(recipe), get_stimulus(recipe.sweep), make_evaluator(recipe).sense
    take = line.simulate_take(line.make_unit(1), event=None)
    expected = measure_impedance(take, stimulus, sense)
    correlate_sweep, aligner = Mock(wraps=channel.correlate_sweep), channel.ChannelAligner(stimulus)
    monkeypatch.setattr(channel, "correlate_sweep", correlate_sweep)
    analyse_take(take, stimulus, aligner=aligner)
    np.testing.assert_array_equal(measure_impedance(take, stimulus, sense, aligner).ohms, expected.ohms)
    assert correlate_sweep.call_count == 3  # microphone, loopback and current


def test_added_mass_gives_a_simulated_woofers_mms_and_bl(tmp_path):
    recipe = copy_recipe(RecipeRepository(tmp_path).load_current_recipe("woofer"), channels=ALL_CHANNELS)
    unloaded, loaded = (measure_unit(recipe, 7, added_mass_kg=kg).impedance.resonance for kg in (0, 0.008))
    actual, expected = compute_mechanical_parameters(unloaded, [(8, loaded)]), make_line(recipe).make_unit(7).driver
    assert (actual.mms_g, actual.bl_tm) == pytest.approx((1000 * expected.mms_kg, expected.bl_tm), rel=0.03)


def test_added_mass_refuses_swapped_measurements():
    with pytest.raises(StationError, match="bare driver first"):
        compute_mechanical_parameters(Resonance(6, 35, 2.2, 0.63), [(8, Resonance(6, 45, 1.9, 0.5))])


@pytest.mark.parametrize("masses", [(8.017,), (16.048,), (8.017, 16.048)])
def test_a_real_driver_matches_its_published_values(shared_data, masses):
    def read_loaded_resonance(grams):
        return read_resonance(shared_data / "impedance" / f"L16RNX_{str(grams).replace('.', '_')}g_242_27mV.zma")

    unloaded = read_loaded_resonance(0)
    actual = compute_mechanical_parameters(unloaded, [(grams, read_loaded_resonance(grams)) for grams in masses])
    assert unloaded.fs_hz == pytest.approx(44.985, rel=0.02)
    assert (unloaded.qts, actual.bl_tm, actual.mms_g) == pytest.approx((0.394, 7.01, 14.9), rel=0.1)


@pytest.mark.parametrize(
    ("separator", "decimal_mark", "encoding"), [(" ", ".", "ascii"), (";", ",", "utf-16"), (",", ".", "utf-8-sig")]
)
def test_zma_file_is_read_with_any_separator_and_encoding(tmp_path, separator, decimal_mark, encoding):
    ohms = compute_model_ohms(6, 45, 2, 0.5)
    rows = [
        separator.join(f"{v:.4f}".replace(".", decimal_mark) for v in row)
        for row in zip(HZ, abs(ohms), np.angle(ohms, deg=True), strict=True)
    ]
    (tmp_path / "z.zma").write_text("\n".join(["* Woofer", "", *reversed(rows)]), encoding)
    assert read_resonance(tmp_path / "z.zma").fs_hz == pytest.approx(45, rel=1e-3)
