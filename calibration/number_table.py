"""Parsing of numeric text tables with any delimiter and decimal mark."""

import math
import re
import statistics
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from calibration.errors import CalibrationError
from calibration.table_reader import NUMBER_PATTERN, Row, detect_decimal_mark, split_rows

# missing-value markers
_NO_VALUE = r"(?:[+-]?(?:nan|inf(?:inity)?)|n/?a|null|none|#(?:n/a|nv|name\?|[\w/]+!))(?!\w)"
_COMMENT = re.compile(rf"(?!{_NO_VALUE})#|[%*]|//|;(?!\s*{_NO_VALUE})(?=\s*[^\W\d])", re.IGNORECASE)
_CAPTION = re.compile(r"[=:]|sens|ser(ial|no)|gain|temp|humid|angle|deg|°|mic|chan|table|page|rev|ver", re.IGNORECASE)
_REMARK = re.compile(r"\s*;[^;]*$")  # with more semicolons, it is a row whose first cell is empty
_NUMBER_DECORATION = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))|(?<=\d) ?(hz|db|deg|°)$|^'", re.IGNORECASE)
FREQUENCY_COLUMN = re.compile(r"freq|hz|频率", re.IGNORECASE)
_SINGLE_VALUE = re.compile(r'(?:"")?([;,\t| ]) *"?([+-]?\d*[.,]?\d+(?:e[+-]?\d+)?)"?[;,\s]*', re.IGNORECASE)


@dataclass(frozen=True)
class NumberTable:
    heading: tuple[str, ...]  # the lines of text above the first row
    rows: tuple[Row, ...]
    decimal_mark: str

    def find_columns(self, *patterns: re.Pattern[str]) -> tuple[list[int], int]:
        """Return the indices of the frequency column and of one column per pattern, and the frequency unit in Hz.

        If the heading does not name them all, the columns are assumed to be in that order.
        """
        names, columns = self.get_column_names(), list[int]()
        for pattern in (FREQUENCY_COLUMN, *patterns):
            columns += [index for index, name in enumerate(names) if pattern.search(name) and index not in columns][:1]
        if len(columns) <= len(patterns):
            return list(range(len(patterns) + 1)), 1
        return columns, 1000 if "khz" in names[columns[0]].lower() else 1

    def get_column_names(self) -> tuple[str, ...]:
        """Return one name for each column, or nothing if the last heading line does not name them all."""
        if not self.heading or not self.rows:
            return ()
        title = re.sub(r" (?=[(\[])", "", self.heading[-1].lstrip("#%* "))  # a unit belongs to the name before it
        names, width = split_cells(title), len(self.rows[0].cells)
        if len(names) != width:
            names = tuple(filter(None, names))
        return names if len(names) == width else ()


def split_cells(line: str) -> tuple[str, ...]:
    line = line.strip(" ").rstrip(";,\t ")
    is_space_delimited = re.search(r"[^,\s] +[^,\s]", line) and not re.search(r'",|,"|^,|,\s|, ?[+-]|[^\W\d],', line)
    delimiter = next((mark for mark in ";\t|" if mark in line.lstrip()), " " if is_space_delimited else ",")
    line = line if delimiter == "\t" else line.lstrip()
    cells = [_NUMBER_DECORATION.sub("", cell) for cell in next(split_rows([line], delimiter, strict=False)).cells]
    if delimiter == " " and line[:1].isdigit():
        return tuple(cell for cell in cells if cell.lower() not in ("hz", "db"))
    return tuple(cells)


def read_number_table(text: str, max_value: float) -> NumberTable:
    """Parse `text`. A word followed by a number above `max_value` is a title, such as a model and its serial."""
    heading: list[str] = []
    rows: list[Row] = []
    non_data_rows: list[Row] = []
    # Convert full-width digits and no-break spaces to ASCII.
    lines = [unicodedata.normalize("NFKC", line[:1000]) for line in text.replace("−", "-").splitlines()]
    for line_number, line in enumerate(lines, 1):
        cells = split_cells(_COMMENT.split(line, maxsplit=1)[0] if not _REMARK.match(line) else "")
        if _is_row([cell for cell in cells if cell], inside_table=bool(rows)):
            rows.append(Row(line_number, cells))
            continue
        if not rows and line.strip(";,\t "):
            heading.append(line)
        if nonempty_cells := tuple(filter(None, cells)):
            non_data_rows.append(Row(line_number, nonempty_cells))
    if rows:
        if bad_line := _find_missing_frequency(lines, rows, max_value):
            raise CalibrationError(
                t'line {bad_line}: "{lines[bad_line - 1].strip()[:40]}" lacks its frequency or another value. '
                t"Complete the row, or remove the line."
            )
        heading_rows = [row for row in non_data_rows if row.line < rows[0].line]
        # A sensitivity, such as "12.5 mV/Pa", also starts with a number.
        adjacent_rows = [row for row in heading_rows[-1:] if "/pa" not in "".join(row.cells).casefold()]
        for row in adjacent_rows + [row for row in non_data_rows if row.line > rows[0].line]:
            if _is_malformed_row(row.cells, tuple(filter(None, rows[0].cells)), max_value):
                raise CalibrationError(
                    t'line {row.line}: "{" ".join(row.cells)[:40]}" looks like a row with a missing number. '
                    t"Correct it, or put # before it if it is a comment."
                )
    return NumberTable(tuple(heading), _remove_padding(rows), detect_decimal_mark(rows))


def _find_missing_frequency(lines: list[str], rows: list[Row], max_value: float) -> int | None:
    """Return the number of a line whose first cell is empty, and which would pass for a title, comment or other row."""
    uses_semicolons = all(";" in lines[row.line - 1] for row in rows)
    for line_number in range(max(1, rows[0].line - 1), len(lines) + 1):
        match = _SINGLE_VALUE.fullmatch(lines[line_number - 1])
        if match and (match[1] != ";" or uses_semicolons) and abs(parse_approximate(match[2])) <= max_value:
            return line_number
    # Spaces cannot mark an empty cell: the row is one cell short, and starts with a number that could be a level.
    values = [
        [parse_approximate(cell) for cell in row.cells if NUMBER_PATTERN.fullmatch(cell)] or [math.nan] for row in rows
    ]
    width = statistics.mode(map(len, values))
    for row, numbers in zip(rows, values, strict=True):
        is_short = 1 < len(numbers) == len(row.cells) == width - 1
        if is_short and abs(numbers[0]) <= max_value:
            return row.line
    return None


def _is_row(nonempty_cells: list[str], inside_table: bool) -> bool:
    """Return whether the cells are a data row. Lenient, so that a malformed row is reported instead of skipped."""
    if not nonempty_cells:
        return False
    if inside_table:
        return bool(re.match(r"[+-]?[.,]?\d", nonempty_cells[0]))
    return len(nonempty_cells) > 1 and bool(
        NUMBER_PATTERN.fullmatch(nonempty_cells[0]) and re.fullmatch(r"[\d.,()eE+-]*\d\W*", nonempty_cells[1])
    )


def _is_malformed_row(cells: Sequence[str], first_row: tuple[str, ...], max_value: float) -> bool:
    """Return whether a line in or just above the table is a malformed data row, not a title, caption or header."""
    text_cells = [cell for cell in cells if not NUMBER_PATTERN.fullmatch(cell)]
    if text_cells and all(re.fullmatch(_NO_VALUE, text_cell, re.IGNORECASE) for text_cell in text_cells):
        return True
    if len(text_cells) > 1 or any(_CAPTION.search(text_cell) for text_cell in text_cells):
        return False
    if NUMBER_PATTERN.fullmatch(cells[0]):
        return len(cells) <= len(first_row) and 0 < parse_approximate(cells[0]) < parse_approximate(first_row[0])
    if len(cells) == 2 and "." in cells[1] and cells[1].count(",") == len(first_row) - 1:
        return True  # a word before a comma-separated row, so that the line was split at the space
    return 1 < len(cells) <= len(first_row) and abs(parse_approximate(cells[1])) <= max_value


def parse_approximate(cell: str) -> float:
    """Parse `cell` before the decimal mark is known. Return NaN if it is not a plain number."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def _remove_padding(rows: list[Row]) -> tuple[Row, ...]:
    """Remove empty cells if all rows then have the same width. Otherwise they are missing values, and are kept."""
    compact_rows = tuple(Row(row.line, tuple(filter(None, row.cells))) for row in rows)
    return compact_rows if len({len(row.cells) for row in compact_rows}) == 1 else tuple(rows)
