"""Reading of CSV and xlsx files as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from calibration.errors import CalibrationError
from calibration.table_reader import Row, decode_text, read_content, split_rows
from station.common.errors import StationError

MAX_SIZE_MB = 200  # uncompressed, for a workbook
MAX_ROWS = 1_048_576  # as in a worksheet
MAX_COLUMNS = 256
# What Excel writes on English and Chinese Windows.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
_LONG_LINE_PATTERN = re.compile(r"(?<![^\r\n])[^\r\n]{1000001}")
_LINE_PATTERN = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")

Rows = Iterator[Row]


class QuotingError(StationError):
    """An unclosed quotation mark. Lenient parsing would merge the following rows into one cell."""


def read_candidate_tables(path: Path) -> list[Rows]:
    """Return one row iterator for each visible worksheet, or for each possible CSV delimiter."""
    if path.suffix.lower() in (".xls", ".ods"):
        raise StationError(t"{path} has an unsupported format. Save it as .xlsx, or as CSV UTF-8.")
    try:
        content = read_content(path, MAX_SIZE_MB)
        if is_workbook(path):
            return _read_worksheets(path, content)
        text = decode_text(content, ENCODINGS)
    except CalibrationError as error:
        raise StationError(t"{path}: {error}") from error
    if _LONG_LINE_PATTERN.search(text):
        raise StationError(t"{path} has a line of over a million characters. Select a CSV or xlsx file.")
    _check_row_count(path, max(text.count("\n"), text.count("\r")))
    return [_iter_csv_rows(path, text, delimiter) for delimiter in ",;\t|"]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def _iter_csv_rows(path: Path, text: str, delimiter: str) -> Rows:
    lines = (line[0] for line in _LINE_PATTERN.finditer(text))  # StringIO would copy it all, at four bytes a character
    try:
        yield from split_rows(lines, delimiter, strict=True)
    except CalibrationError as error:
        raise QuotingError(t"{path}, {error}") from error


def _read_worksheets(path: Path, content: bytes) -> list[Rows]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_SIZE_MB * 10**6:
                raise StationError(t"{path} expands to over {MAX_SIZE_MB} MB. Split it into smaller sheets.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that labels do not need
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [
                iter(_read_worksheet_rows(path, sheet))
                for sheet in workbook.worksheets
                if sheet.sheet_state == "visible"
            ]
    except StationError:
        raise
    except Exception as error:  # openpyxl propagates any exception of its zip and XML readers
        raise StationError(t"{path} is not an xlsx workbook that can be read ({error}). Save it again.") from error


def _read_worksheet_rows(path: Path, sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs declare too small a size
    rows = []
    for row_number, row in enumerate(sheet.iter_rows(), 1):
        _check_row_count(path, row_number)  # openpyxl generates all the empty rows before a row with a huge index
        if any(cells := [_format_cell(cell) for cell in row[:MAX_COLUMNS]]):
            rows.append(Row(row_number, cells))
    return rows


def _format_cell(cell: Any) -> str:
    """Return the cell's text as displayed: the number 7 in the format 000 is the serial 007."""
    value = cell.value
    if type(value) in (int, float):
        if abs(value) >= 1e15:  # a spreadsheet keeps only 15 digits
            return f"{value:E}"
        if value == int(value):
            return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return "" if value is None else str(value).strip()


def _check_row_count(path: Path, row_count: int) -> None:
    if row_count > MAX_ROWS:
        raise StationError(t"{path} has over {MAX_ROWS} rows. Split it into smaller sheets.")
