"""Round trips of serials through spreadsheets and Buzzline's own exports."""

import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.common import spreadsheet
from station.common.errors import StationError
from station.domain.verdict import Label, Verdict
from station.reporting.database import QualityDatabase
from station.reporting.export import export_tests
from station.reporting.export_formats import write_table
from station.reporting.filters import UnitFilter
from station.store.takes import TakeFilter
from station.training.label_import import import_unit_labels
from station.training.label_sheet import read_label_sheet
from tests.station.store.factories import RECIPE, make_record

SERIALS = st.text("017E+-=@'.,:;\" a良１", min_size=1, max_size=8).filter(lambda text: text == text.strip())


@given(SERIALS)
def test_any_serial_survives_csv_round_trip(tmp_path, serial):
    write_table(tmp_path / "a.csv", {"serial": str, "label": str}, iter([[serial, "good"]]))
    assert [entry.serial for entry in read_label_sheet(tmp_path / "a.csv", "serial").entries] == [serial]


def test_labels_added_to_export_are_applied_to_their_takes(store, tmp_path):
    for serial, verdict in (("007", Verdict.FAIL), ("007", Verdict.PASS), ("7", Verdict.PASS), ("3-4", Verdict.FAIL)):
        store.takes.add_take(make_record(serial, verdict))
    with QualityDatabase.from_store(store) as quality:
        quality.ingest_pending()
        export_tests(quality, UnitFilter(recipe="small", simulated=False), path := tmp_path / "units.csv")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    rows[0] |= {"label": "NG", "defect": "buzz"}  # the judge's prediction, not verified by an appraiser
    rows[3] |= {"label": "bad", "defect": "buzz", "labelled_defect": "rub"}
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    result = import_unit_labels(store, RECIPE, path)
    assert (rows[0]["serial"], result.labelled_count, result.row_errors) == ("'007", 2, [])
    labels = [(take.label, take.labelled_defect) for take in store.takes.find_takes(TakeFilter())]
    assert labels == [(Label.BAD, None), (None, None), (None, None), (Label.BAD, "rub")]
    assert import_unit_labels(store, RECIPE, path).labelled_count == 0


@pytest.mark.parametrize(
    ("cell", "serial"),
    [("1001.0", None), ("1,001", None), ("#N/A", None), ("'12.0", "12.0"), ("12.345", "12.345"), ("１００１", "1001")],
)
def test_a_serial_that_a_spreadsheet_changed_is_not_imported(tmp_path, cell, serial):
    (tmp_path / "a.csv").write_text(f"file;label;serial\na.wav;good;{cell}\n", "utf-8")
    listing = read_label_sheet(tmp_path / "a.csv", "file")
    assert [entry.serial for entry in listing.entries] == ([serial] if serial else [])
    assert [cell in row_error for row_error in listing.row_errors] == ([] if serial else [True])


def test_sheet_over_row_limit_is_rejected_even_if_rows_are_only_declared(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 3)
    (tmp_path / "a.csv").write_text("serial,label\n1,good\n2,good\n")
    assert len(read_label_sheet(tmp_path / "a.csv", "serial").entries) == 2
    (tmp_path / "a.csv").write_text("serial,label\n1,good\n2,good\n3,good\n")
    workbook = openpyxl.Workbook()
    workbook.active.append(["serial", "label"])
    workbook.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as source, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'<row r="1"', b'<row r="2000000000"'))
    for name in ("a.csv", "a.xlsx"):
        with pytest.raises(StationError, match="over 3 rows"):
            read_label_sheet(tmp_path / name, "serial")
