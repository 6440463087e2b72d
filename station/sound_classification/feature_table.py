"""Reading of CSV and xlsx tables with one row of features per example."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from calibration.errors import CalibrationError
from calibration.message import Message
from calibration.table_reader import NUMBER_PATTERN, Row, detect_decimal_mark, parse_number
from station.analysis.result import Floats
from station.common.errors import StationError
from station.common.spreadsheet import MAX_COLUMNS, QuotingError, Rows, is_workbook, read_candidate_tables
from station.sound_classification.column_roles import find_column_roles
from station.sound_classification.examples import MAX_CLASSES, Example, ExampleSet

MAX_ROWS, MAX_FEATURES, MAX_CELLS = 200_000, 5000, 10_000_000
MAX_MAGNITUDE = 1e100
SAMPLE_ROWS = 200
_PLAIN_NUMBER_PATTERN = re.compile(r"[0-9.eE+-]*")


@dataclass(frozen=True)
class FeatureTable:
    path: Path
    headings: list[str]  # "column 1" and so on, where the file has none
    has_header: bool
    rows: list[Row]

    def get_column_texts(self, column: int) -> list[str]:
        return [" ".join(row.cells[column].split()) for row in self.rows]

    def parse_columns(self, columns: list[int]) -> Floats:
        values = self._parse_cells(columns)
        if (overflow_rows := np.flatnonzero((np.abs(values) > MAX_MAGNITUDE).any(axis=1))).size:
            raise StationError(
                t"{self.path}, line {self.rows[overflow_rows[0]].line}: a number is too large. "
                t"Correct or remove the line."
            )
        return values

    def _parse_cells(self, columns: list[int]) -> Floats:
        cells = [[row.cells[column] for column in columns] for row in self.rows]
        if all(_PLAIN_NUMBER_PATTERN.fullmatch("".join(row)) for row in cells):
            with suppress(ValueError):  # the fallback below reports the invalid cell
                return np.array(cells, np.float64)
        rows = [Row(row.line, tuple(map(_normalise_number, row.cells))) for row in self.rows]
        try:
            decimal_mark = detect_decimal_mark(
                [Row(row.line, tuple(row.cells[column] for column in columns)) for row in rows]
            )
            return np.array([[parse_number(row, column, decimal_mark) for column in columns] for row in rows])
        except CalibrationError as error:
            raise StationError(t"{self.path}, {error}") from error

    def is_numeric(self, column: int) -> bool:
        """Return whether most sampled cells are numbers.

        Negatives written as (1.5) or 1.5- count, so that they raise an error instead of excluding the column.
        """
        rows = _sample_rows(self.rows)
        return 2 * sum(_is_number(row.cells[column].strip("()-")) for row in rows) > len(rows)

    def get_row_names(self) -> list[str]:
        """Return each row's name for messages and results."""
        name_columns = find_column_roles(self.headings).get("file")
        explicit_names = self.get_column_texts(name_columns[0]) if name_columns else [""] * len(self.rows)
        return [
            name or Message(t"{self.path.name}, row {row.line}")
            for name, row in zip(explicit_names, self.rows, strict=True)
        ]


def read_table_examples(path: Path, label: str | None = None) -> ExampleSet:
    """Read labelled examples. `label` is the heading or number of the class column; None detects it."""
    table = read_feature_table(path)
    roles, label_column = find_column_roles(table.headings), _find_label_column(table, label)
    reserved_columns = {label_column, *(index for indices in roles.values() for index in indices)}
    candidate_columns = [
        index for index, heading in enumerate(table.headings) if index not in reserved_columns and heading
    ]
    columns = [index for index in candidate_columns if table.is_numeric(index)]
    if not columns:
        raise StationError(t"{path} has no column of numbers to train on.")
    notes: list[str] = [
        Message(t"The column '{table.headings[index]}' was skipped: it is not numeric.")
        for index in candidate_columns
        if index not in columns
    ]
    labels, values, features = (
        _parse_labels(table, label_column),
        table.parse_columns(columns),
        [table.headings[column] for column in columns],
    )
    if repeated := [name for name, count in Counter(map(_normalise_name, features)).items() if count > 1]:
        raise StationError(t"{path} has two columns named '{repeated[0]}'. Give each a unique name.")
    sources, folds = (
        table.get_column_texts(roles[role][0]) if role in roles else [""] * len(labels) for role in ("source", "fold")
    )
    items = [
        Example(name, label, source or row.tobytes().hex(), row[None], fold=fold or None)  # equal rows are one source
        for name, label, source, fold, row in zip(table.get_row_names(), labels, sources, folds, values, strict=True)
    ]
    return ExampleSet(items, tuple(sorted(set(labels))), tuple(features), notes=tuple(notes))


def read_feature_rows(path: Path, features: tuple[str, ...]) -> tuple[list[str], Floats]:
    """Return the row names and the values of `features`, as (row, feature).

    Columns are matched by heading, or by position if there is no header.
    """
    table = read_feature_table(path)
    if len(table.headings) == len(features) and (not table.has_header or features[0].startswith("column ")):
        return table.get_row_names(), table.parse_columns(list(range(len(features))))
    indices = {_normalise_name(heading): index for index, heading in enumerate(table.headings)}
    if missing := [name for name in features if _normalise_name(name) not in indices]:
        raise StationError(t"{path} has no column '{missing[0]}', which the model requires.")
    return table.get_row_names(), table.parse_columns([indices[_normalise_name(name)] for name in features])


def read_feature_table(path: Path) -> FeatureTable:
    """Read the table with the delimiter, or from the worksheet, that yields the most numbers."""
    tables: list[tuple[int, list[Row]]] = []
    failure = StationError(t"{path} contains no table of numbers. Save it as .xlsx, or as CSV UTF-8.")
    for candidate in read_candidate_tables(path):
        try:
            rows = _read_nonempty_rows(path, candidate)
        except QuotingError as error:
            failure = error if not tables else failure
            continue
        # With decimal commas, a wrong delimiter also yields many numbers, so delimiters left inside cells are
        # penalised.
        sample = [cell for row in rows[:SAMPLE_ROWS] for cell in row.cells]
        tables.append(
            (sum(map(_is_number, sample)) - 3 * sum(len(re.findall(r"[;\t|]", cell)) for cell in sample), rows)
        )
    best_score, rows = max(tables, key=lambda table: table[0], default=(0, []))
    if best_score <= 0:
        raise failure
    width = max(len(row.cells) for row in rows)
    if is_workbook(path) and width >= MAX_COLUMNS:
        raise StationError(t"{path} has {MAX_COLUMNS} columns or more, too many for a workbook. Save it as CSV.")
    return _build_table(path, [Row(row.line, tuple(row.cells) + ("",) * (width - len(row.cells))) for row in rows])


def _read_nonempty_rows(path: Path, candidate: Rows) -> list[Row]:
    rows, width = list[Row](), 0
    for line, cells in candidate:
        if any(cells):
            rows.append(Row(line, tuple(cells)))
            width = max(width, len(cells))
        if len(rows) > MAX_ROWS or width > MAX_FEATURES or len(rows) * width > MAX_CELLS:
            raise StationError(
                t"{path} is too large: the limits are {MAX_ROWS} rows, {MAX_FEATURES} columns and {MAX_CELLS} cells."
            )
    return rows


def _build_table(path: Path, rows: list[Row]) -> FeatureTable:
    """Return the table without titles, comments, empty columns and repeated headers."""
    modal_cell_count = Counter(
        _count_nonempty_cells(row) for row in rows if any(map(_is_number, row.cells))
    ).most_common(1)[0][0]
    rows = [row for row in rows if not row.cells[0].startswith("#") or _count_nonempty_cells(row) >= modal_cell_count]
    complete_rows = _sample_rows([row for row in rows if _count_nonempty_cells(row) == modal_cell_count])
    modal_number_count = Counter(sum(map(_is_number, row.cells)) for row in complete_rows).most_common(1)[0][0]
    first_data_index = next(
        position
        for position, row in enumerate(rows)
        if 2 * sum(map(_is_number, row.cells)) > modal_number_count
        and 2 * _count_nonempty_cells(row) > modal_cell_count
    )
    if _is_numbered_header(rows[first_data_index]):
        first_data_index += 1
    preceding_rows = [row for row in rows[:first_data_index] if 2 * _count_nonempty_cells(row) > modal_cell_count]
    header = max(
        preceding_rows,
        key=lambda row: ("label" in find_column_roles(row.cells), _count_nonempty_cells(row)),
        default=None,
    )
    malformed_rows = [
        row
        for row in preceding_rows
        if header and row.line > header.line and _count_nonempty_cells(row) >= modal_cell_count
    ]
    body = [row for row in malformed_rows + rows[first_data_index:] if not header or row.cells != header.cells]
    while body and _count_nonempty_cells(body[-1]) == 1 < modal_cell_count and not any(map(_is_number, body[-1].cells)):
        body.pop()
    if not body:
        raise StationError(t"{path} has no rows under its header.")
    used_columns = [index for index in range(len(rows[0].cells)) if any(row.cells[index] for row in body)]
    headings = [
        header.cells[index] if header else Message(t"column {position}")
        for position, index in enumerate(used_columns, 1)
    ]
    for index in (index for index, heading in zip(used_columns[1:], headings[1:], strict=True) if not heading):
        row = next(row for row in body if row.cells[index])
        raise StationError(t"{path}, line {row.line}: column {index + 1} has a value but no heading. Correct it.")
    return FeatureTable(
        path,
        headings,
        header is not None,
        [Row(row.line, tuple(row.cells[column] for column in used_columns)) for row in body],
    )


def _is_numbered_header(row: Row) -> bool:
    """Return whether `row` is a header of consecutive integers, as pandas writes by default."""
    numbers = [cell for cell in row.cells if _is_number(cell)]
    is_sequence = any(numbers == [str(start + offset) for offset in range(len(numbers))] for start in (0, 1))
    return is_sequence and (len(numbers) > 3 or "label" in find_column_roles(row.cells))


def _find_label_column(table: FeatureTable, requested: str | None) -> int:
    indices = range(len(table.headings))
    if requested is not None:
        matches = [
            position for position in indices if _normalise_name(table.headings[position]) == _normalise_name(requested)
        ] or [position for position in indices if str(position + 1) == requested]
        if not matches:
            raise StationError(t"{table.path} has no column '{requested}'.")
        return matches[0]
    roles = find_column_roles(table.headings)
    if "label" in roles:
        return roles["label"][0]
    reserved_columns = {index for matches in roles.values() for index in matches}
    categorical_columns = [
        position
        for position in indices
        if position not in reserved_columns and 1 < len(set(table.get_column_texts(position))) <= len(table.rows) / 2
    ]
    integer_columns = [
        position
        for position in categorical_columns
        if position in (0, indices[-1])
        and all(re.fullmatch(r"-?\d+([.,]0*(e\+0+)?)?", text) for text in table.get_column_texts(position))
    ]
    matches = [position for position in categorical_columns if not table.is_numeric(position)] or integer_columns
    if len(matches) != 1:
        raise StationError(
            t"Cannot determine which column of {table.path} names the class. Give it the heading 'class'."
        )
    return matches[0]


def _parse_labels(table: FeatureTable, column: int) -> list[str]:
    """Return each row's class. Names that differ only in case are merged, as are 1 and 1.0."""
    texts = [
        re.sub(r"^(-?\d+)[.,]0*(e\+0+)?$", r"\1", text, flags=re.IGNORECASE) for text in table.get_column_texts(column)
    ]
    if "" in texts:
        raise StationError(
            t"{table.path}, line {table.rows[texts.index('')].line}: the class is empty. Correct or remove the line."
        )
    spellings = {_normalise_name(text): text for text, _ in reversed(Counter(texts).most_common())}
    if len(spellings) > MAX_CLASSES:
        raise StationError(
            t"The column '{table.headings[column]}' names {len(spellings)} classes, and the limit is {MAX_CLASSES}."
        )
    return [spellings[_normalise_name(text)] for text in texts]


def _normalise_name(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").replace("\0", "").split()).rstrip(
        "."
    )


def _normalise_number(cell: str) -> str:
    return (
        cell
        if cell.isascii() and " " not in cell and "'" not in cell
        else re.sub(r"^'|(?<=\d)[ '’](?=\d{3})", "", unicodedata.normalize("NFKC", cell)).replace("−", "-")
    )


def _is_number(cell: str) -> bool:
    return bool(NUMBER_PATTERN.fullmatch(_normalise_number(cell)))


def _sample_rows(rows: list[Row]) -> list[Row]:
    return rows[:: len(rows) // SAMPLE_ROWS + 1]


def _count_nonempty_cells(row: Row) -> int:
    return sum(map(bool, row.cells))
