"""The reader of delimited text tables: bytes to text, text to rows, and cells to numbers.

Error messages omit the file's path, which the caller adds.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import chardet

from calibration.errors import CalibrationError

NUMBER_PATTERN = re.compile(r"[+-]?(\d[\d.,]*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_GROUPED_PATTERN = re.compile(r"[+-]?[1-9]\d{0,2}([.,]\d{3})+")  # digits with thousands separators


class Row(NamedTuple):
    line: int  # counted from 1, as in an editor
    cells: Sequence[str]


def read_content(path: Path, max_size_mb: int) -> bytes:
    """Return the file's bytes. It is read in blocks, because a device or a pipe reports no size and may never end."""
    try:
        with path.open("rb") as file:
            content = b"".join(islice(iter(partial(file.read, 10**6), b""), max_size_mb + 1))
    except OSError as error:
        raise CalibrationError(t"the file cannot be read: {error.strerror:t}.") from error
    if len(content) > max_size_mb * 10**6:
        raise CalibrationError(t"the file is too large (over {max_size_mb} MB). Check the path, or split it.")
    return content


def decode_text(content: bytes, encodings: Sequence[str] | None = None) -> str:
    """Return `content` decoded with the most probable of `encodings`, or of all encodings if that is None."""
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=encodings)["encoding"]
    try:
        return content.decode(encoding or "")
    except (LookupError, UnicodeDecodeError) as error:  # chardet names no encoding for binary data
        raise CalibrationError("the file is not text in a supported encoding. Save it as CSV UTF-8.") from error


def split_rows(lines: Iterable[str], delimiter: str, *, strict: bool) -> Iterator[Row]:
    """Yield each row with stripped cells. With `strict`, an unclosed quote raises instead of consuming later rows."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line_number = 1
    try:
        for cells in reader:
            yield Row(line_number, [cell.strip() for cell in cells])
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise CalibrationError(t"row {line_number}: {error}. Look for a quotation mark that is not closed.") from error


def detect_decimal_mark(rows: Iterable[Row]) -> str:
    """Return "." or ",", from the first unambiguous number. "1,250" alone could be 1250 or 1.25, and raises."""
    numbers = [
        (line, cell)
        for line, cells in rows
        for cell in cells
        if NUMBER_PATTERN.fullmatch(cell) and re.search("[.,]", cell)
    ]
    for _, cell in numbers:
        if not _GROUPED_PATTERN.fullmatch(cell) or ("." in cell and "," in cell):
            return max(".,", key=cell.rfind)
    for line, cell in numbers:
        if "," in cell:
            raise CalibrationError(
                t'line {line}: the comma in "{cell}" could mark decimals or thousands. '
                t"Save the table with decimal points and no thousands separators."
            )
    return "."


def parse_number(row: Row, column: int, decimal_mark: str) -> float:
    """Return the value of a cell, which may have thousands separators. `column` counts from 0."""
    cell = row.cells[column] if column < len(row.cells) else ""
    thousands_separator = "," if decimal_mark == "." else "."
    integer_part, _, fraction = cell.partition(decimal_mark)
    if _GROUPED_PATTERN.fullmatch(integer_part):
        integer_part = integer_part.replace(thousands_separator, "")
    with suppress(ValueError):
        if NUMBER_PATTERN.fullmatch(cell) and thousands_separator not in integer_part:
            return float(f"{integer_part}.{fraction}" if fraction else integer_part)
    raise CalibrationError(
        t'line {row.line}: "{cell[:40]}" in column {column + 1} is not a number in the format of the other rows. '
        t"Correct or remove the line."
    )
