import csv
import io
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.common.errors import StationError
from station.training.label_sheet import read_label_directory, read_label_sheet

LABEL_SYNONYMS = {
    "good": ["good", "OK", "Pass", "良品", "合格", "ＯＫ"],
    "bad": ["BAD", "NG", "fail", "不良", "不合格", "N.G."],
}
EXPECTED_ENTRIES = [("007", "good", None), ("A2", "bad", "air_leak")]


def parse_sheet(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    listing = read_label_sheet(path, "serial")
    return [(entry.serial, entry.label, entry.defect) for entry in listing.entries], listing.row_errors


@pytest.mark.parametrize(
    "content",
    [
        "serial,label,defect\n007,good,\nA2,bad,air_leak",
        "Listening, line 3\r\n\r\nDefect;Serial No.;Result\r\n-; 007 ;OK\r\n;;\r\nAir leak;A2;NG\r\n",
        "sep=;\nS/N;OK/NG;Defect\n007;ok\nS/N;OK/NG;Defect\nA2;ng;leak\n",
        "serial\tverdict\tlabel\tdefect\n007\tfail\tgood\trub\nA2\tpass\tbad\tair-leak\n".encode("utf-16"),
        "序列号（SN）,Result (machine),Result (OK/NG),Defect (缺陷)\n007,NG,OK,\nA2,OK,NG,leak\n",
        "序列号,判定,缺陷\n007,良品,\nA2,不良,漏气\n".encode("gbk"),
        "serial,label,defect\n007,良品,\nA2,不良,leak\n".encode("gbk"),
        "serial;label;defect;Prüfer\n007;gut;;Jörg\nA2;n.i.O.;leak;Jörg\n".encode("cp1252"),
        "serial,label,defect\n007,good,\n007,OK,\nA2,bad,air leak\n".encode("utf-8-sig"),
    ],
)
def test_common_sheet_layouts_and_encodings_are_parsed(tmp_path, content):
    assert parse_sheet(tmp_path / "labels.csv", content) == (EXPECTED_ENTRIES, [])


def test_workbook_cells_are_read_as_displayed(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Cover page"])
    first, second = workbook.create_sheet(), workbook.create_sheet()
    for row in (["Listening"], [], [None, "SN", "Label"], [None, 7, "OK"]):
        first.append(row)
    first["B4"].number_format = "000"
    for row in (["serial", "label", "defect"], ["A2", "NG", "leak"], [1234567890123456789, "OK"]):
        second.append(row)
    workbook.save(tmp_path / "labels.xlsx")
    entries, (row_error,) = parse_sheet(tmp_path / "labels.xlsx")
    assert entries == EXPECTED_ENTRIES
    assert "table 2, row 3: a spreadsheet has rounded" in row_error


def test_invalid_rows_are_reported_and_valid_rows_are_read(tmp_path):
    content = "title\nserial,label\n1,good\n2,OK?\n,bad\n4,\n5,good\n5,bad\n1.2E+11,good\n6,1\n"
    entries, row_errors = parse_sheet(tmp_path / "labels.csv", content)
    assert entries == [("1", "good", None)]
    assert sorted(int(row_error.split(":")[0].split()[-1]) for row_error in row_errors) == [4, 5, 6, 8, 9, 10]
    assert "'OK?'" in row_errors[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "1,good\n", "no header row"),
        ("a.csv", "", "no header row"),
        ("a.csv", "serial,label\n", "no rows"),
        ("a.csv", "serial,result,status\n1,OK,NG\n", "both 'result' and 'status'"),
        ("a.csv", 'serial,label,note\n1,OK,"loud\n2,NG,\n3,NG,\n', "quotation mark"),
        ("a.xlsx", "serial,label\n1,good\n", "not an xlsx workbook"),
        ("a.xls", "anything", "Save it as .xlsx"),
    ],
)
def test_unusable_sheet_raises_specific_error(tmp_path, name, content, message):
    with pytest.raises(StationError, match=message):
        parse_sheet(tmp_path / name, content)


@given(
    rows=st.dictionaries(
        st.text('AB019-=,;"|é甲 ', min_size=1, max_size=8).map(str.strip).filter(bool),
        st.tuples(st.sampled_from(["good", "bad"]), st.integers(0, 5)),
        min_size=1,
    ),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Line 3, nights; June\n\n"]),
    order=st.sampled_from([1, -1]),
)
def test_labels_are_independent_of_delimiter_encoding_and_column_order(
    tmp_path, rows, delimiter, encoding, title, order
):
    text = io.StringIO()
    table = [
        ["Serial", "Label"],
        *([serial, LABEL_SYNONYMS[label][synonym_index]] for serial, (label, synonym_index) in rows.items()),
    ]
    csv.writer(text, delimiter=delimiter).writerows(row[::order] for row in table)
    expected = [(serial, label, None) for serial, (label, _) in rows.items()]
    assert parse_sheet(tmp_path / "a.csv", (title + text.getvalue()).encode(encoding)) == (expected, [])


@given(st.binary(max_size=60), st.sampled_from([b"", b"serial,label\n", b"PK\3\4"]), st.sampled_from(["csv", "xlsx"]))
def test_arbitrary_bytes_give_entries_or_station_error(tmp_path, content, start, suffix):
    with suppress(StationError):
        assert any(parse_sheet(tmp_path / f"a.{suffix}", start + content))


def test_directory_names_give_labels_and_defect_types(tmp_path):
    for name in ("OK/1.wav", "OK/._1.wav", "OK/notes.txt", "不良/Coil rub/2.WAV", "bad/2027-01-02/3.flac", "4.wav"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    listing = read_label_directory(tmp_path)
    labels_by_stem = {entry.file.stem: (entry.label, entry.defect) for entry in listing.entries}
    assert labels_by_stem == {"1": ("good", None), "2": ("bad", "rub"), "3": ("bad", None)}
    assert ["4.wav" in row_error for row_error in listing.row_errors] == [True]
