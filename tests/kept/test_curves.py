"""Curves and bands of an earlier CURVES_VERSION are never mixed with current ones."""

import shutil

import h5py
import pytest

from station.judge.quantile_bands import get_quantile_band
from station.store.analysis_loader import load_analysis
from station.store.store import Store
from station.store.takes import TakeFilter
from tests.kept.make import STORES


def test_stored_curves_are_recomputed_and_the_judge_input_and_bands_still_match(tmp_path):
    with Store(shutil.copytree(STORES / "0.2.0-e2c9d8b", tmp_path / "kept")) as store:
        take = next(take for take in store.takes.find_takes(TakeFilter()) if not take.problems)
        (judge,) = store.judges.load_judge("kept", 1).judges
    analysis = load_analysis(take.path)
    with h5py.File(take.path) as file:
        stored = file["curves/rub_buzz"][()]
    assert analysis.curves["rub_buzz"].hz[-1] < 2000 < stored["hz"][-1]
    assert analysis.maps["rub_buzz"].astype(float) == pytest.approx(stored["db"], abs=0.1)
    for name in ("response", "rub_buzz", "residual_peak"):
        band, curve = get_quantile_band(judge, name), analysis.curves[name]
        assert band.hz[[0, -1]] == pytest.approx(curve.hz[[0, -1]], rel=0.025)
    assert get_quantile_band(judge, "thd") is None
