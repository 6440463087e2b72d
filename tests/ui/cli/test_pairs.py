import csv

import pytest

from station.store.store import Store
from tests.station.reporting.stored_responses import add_unit


@pytest.fixture
def run_pairs(buzzline, tmp_path):
    with Store(tmp_path / "store") as store:
        for serial, db in (("007", 0), ("=B", [0, 0, 0.5, 0, 0]), ("C", 3)):
            add_unit(store, serial, db, lot="1")
    return lambda *arguments: buzzline("pairs", "small", "--store", tmp_path / "store", *arguments)


def test_json_and_export_list_pairs_before_unmatched_units(run_pairs, tmp_path):
    result = run_pairs("--json", "--step", "1", "--export", tmp_path / "pairs.csv")
    keys = ("pair", "serial", "partner", "nearest", "deviation_db", "deviation_hz")
    assert result.status == 0
    assert [row[key] for row in result.rows for key in keys] == [
        *(1, "007", "=B", None, 0.5, 1000),
        *(None, "C", None, "007", 3, 100),
    ]
    with (tmp_path / "pairs.csv").open(encoding="utf-8-sig") as file:
        assert [(row["serial"], row["partner"]) for row in csv.DictReader(file)] == [("'007", "'=B"), ("C", "")]


def test_text_follows_the_tolerance_and_the_filter(run_pairs):
    assert "0.50 dB at 1000 Hz" in run_pairs().out
    assert "Pairs: 0. Unmatched units: 3." in run_pairs("--tolerance-db", "0.4").out
    assert "No shippable unit" in run_pairs("--lot", "2").out


@pytest.mark.parametrize(
    ("option", "value", "message"), [("--step", "loud", "no step 'loud'"), ("--smoothing", "2", "1/24")]
)
def test_invalid_option_is_named(run_pairs, option, value, message):
    result = run_pairs(option, value)
    assert result.status == 2
    assert message in result.err
