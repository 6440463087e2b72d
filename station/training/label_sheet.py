"""Parsing of label sheets and sorted directories into labelled files or serials."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

from calibration.message import Message
from station.audio.files import find_audio_files
from station.common.errors import StationError
from station.common.spreadsheet import QuotingError, Rows, is_workbook, read_candidate_tables
from station.domain.verdict import DEFECT_KINDS, Label
from station.sound_classification.label_synonyms import parse_column_heading, parse_defect_type, parse_label

MAX_TITLE_ROWS = 100
EXPORT_HEADINGS = {"id", "labelled_defect", "unit_label"}  # these identify Buzzline's own export
_ROUNDED_PATTERN = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_REFORMATTED_PATTERN = re.compile(r"\d+[.,]0|[1-9]\d{0,2}([,\xa0\u202f]\d{3})+|#(N/A|NAME\?|[A-Z/0]+!)|NaN|nan")

KeyColumn = Literal["file", "serial"]


@dataclass(frozen=True)
class LabelEntry:
    location: str  # file and row, for error messages
    label: Label
    file: Path | None = None
    serial: str | None = None
    lot: str | None = None
    defect: str | None = None
    take_id: str | None = None  # only in Buzzline's own export


@dataclass(frozen=True)
class LabelListing:
    entries: list[LabelEntry] = field(default_factory=list)
    row_errors: list[str] = field(default_factory=list)  # a message for each row that cannot be used


def read_label_sheet(path: Path, key: KeyColumn) -> LabelListing:
    """Read every worksheet that has a label column and a `key` column."""
    listing = LabelListing()
    table_count = 0
    for rows in read_candidate_tables(path):
        if columns := _find_header(path, rows, key):
            table_count += 1
            table_name = Message(t"{path.name}, table {table_count}") if table_count > 1 else path.name
            _read_rows(path, table_name, rows, columns, key, listing)
            if not is_workbook(path):
                break
    if not table_count:
        raise StationError(t"{path} has no header row with the columns '{key:t}' and 'label'. Add one above the data.")
    if not listing.entries and not listing.row_errors:
        raise StationError(t"{path} has no rows under its header.")
    return _remove_duplicates(listing, key)


def read_label_directory(directory: Path) -> LabelListing:
    """List the recordings under good/ and bad/. A subdirectory of bad/ may name a defect type."""
    listing = LabelListing()
    for path in find_audio_files(directory):
        parts = (directory.resolve().name, *path.relative_to(directory).parts[:-1])
        labelled_parts = [(depth, label) for depth, part in enumerate(parts) if (label := parse_label(part))]
        if not labelled_parts:
            listing.row_errors.append(Message(t"{path}: the file is not in a good or bad directory."))
            continue
        depth, label = labelled_parts[-1]
        defect_types = [
            defect_type for part in parts[depth + 1 :] if (defect_type := parse_defect_type(part)) in DEFECT_KINDS
        ]
        defect = defect_types[0] if defect_types and label is Label.BAD else None
        listing.entries.append(LabelEntry(str(path.relative_to(directory)), label, path, defect=defect))
    if not listing.entries:
        raise StationError(t"{directory} has no recordings in directories named good and bad (or OK/NG, pass/fail).")
    return listing


def _find_header(path: Path, rows: Rows, key: KeyColumn) -> dict[str, int] | None:
    """Consume `rows` up to the header, and return the column indices by name; None if there is no header."""
    for row_number, cells in _iter_header_candidates(rows):
        matches = sorted(
            (*column, position) for position, cell in enumerate(cells) if (column := parse_column_heading(cell))
        )
        best_matches = {name: (rank, position) for name, rank, position in reversed(matches)}
        if key not in best_matches or "label" not in best_matches:
            continue
        # With both "result" and "status", one may be the tester's verdict and the other the appraiser's.
        for name, rank, position in matches:
            best_rank, best_position = best_matches[name]
            if position != best_position and (rank == best_rank or (name == "label" and best_rank > 0)):
                raise StationError(
                    t"{path}, row {row_number}: both '{cells[best_position]}' and '{cells[position]}' could be the "
                    t"{name:t}. Name the correct column '{name:t}', and rename the other."
                )
        columns = {name: position for name, (_, position) in best_matches.items()}
        return columns | {"take": cells.index("id")} if EXPORT_HEADINGS.issubset(cells) else columns
    return None


def _iter_header_candidates(rows: Rows) -> Rows:
    with suppress(QuotingError):  # the file uses a different delimiter
        yield from islice(rows, MAX_TITLE_ROWS)


def _read_rows(
    path: Path, table_name: str, rows: Rows, columns: dict[str, int], key: KeyColumn, listing: LabelListing
) -> None:
    for row_number, cells in rows:
        row = {column: cells[position] if position < len(cells) else "" for column, position in columns.items()}
        is_repeated_header = (parse_column_heading(row["label"]) or [None])[0] == "label" and parse_column_heading(
            row[key]
        )
        is_comment = cells and cells[0].startswith("#") and not parse_label(row["label"]) and not any(cells[1:])
        if not (row[key] or row["label"]) or is_repeated_header or is_comment:
            continue
        if "take" in row and not row["label"]:  # an export also lists unlabelled takes
            continue
        location = Message(t"{table_name}, row {row_number}")
        try:
            listing.entries.append(_parse_entry(location, row, key, path.parent))
        except ValueError as error:
            listing.row_errors.append(Message(t"{location}: {error}"))


def _parse_entry(location: str, cells: dict[str, str], key: KeyColumn, directory: Path) -> LabelEntry:
    # A leading apostrophe marks text, in a spreadsheet and in the station's exports.
    row = {column: text if column == "file" else text.removeprefix("'") for column, text in cells.items()}
    if not row[key]:
        raise ValueError(Message(t"the {key:t} is empty."))
    if any("\n" in text or "\r" in text or "\0" in text for text in row.values()):
        raise ValueError("a cell contains a line break or a NUL character. Retype it.")
    label = parse_label(row["label"])
    if label is None:
        problem = Message(t"the unknown label '{row['label']}'") if row["label"] else Message("no label")
        raise ValueError(
            Message(t"{row[key]} has {problem}. Write good or bad (or OK or NG, pass or fail, 良品 or 不良).")
        )
    serial = _parse_serial(cells.get("serial", ""), is_new=key == "file")
    file = directory / row["file"].replace("\\", "/") if key == "file" else None
    defect = parse_defect_type(row.get("defect", "")) if label is Label.BAD else None
    return LabelEntry(location, label, file, serial, row.get("lot") or None, defect, row.get("take") or None)


def _parse_serial(cell: str, is_new: bool) -> str | None:
    """Return the serial in `cell`, or raise ValueError if a spreadsheet has altered it.

    Only a new serial is checked for reformatting: any other must match one in the store.
    """
    if _ROUNDED_PATTERN.fullmatch(cell):
        raise ValueError(
            Message(t"a spreadsheet has rounded the serial to {cell}. Format the column as text and retype it.")
        )
    if is_new and _REFORMATTED_PATTERN.fullmatch(cell):
        raise ValueError(
            Message(
                t"a spreadsheet seems to have changed the serial to {cell}. "
                t"Retype it, or put ' before it if it is right."
            )
        )
    return unicodedata.normalize("NFKC", cell) if cell.isdecimal() else cell.removeprefix("'") or None


def _remove_duplicates(listing: LabelListing, key: KeyColumn) -> LabelListing:
    groups: dict[object, list[LabelEntry]] = {}
    for entry in listing.entries:
        groups.setdefault(entry.take_id or getattr(entry, key), []).append(entry)
    unique = LabelListing(row_errors=listing.row_errors)
    for name, (first, *others) in groups.items():
        if other := next((entry for entry in others if entry.label != first.label), None):
            unique.row_errors.append(
                Message(
                    t"{other.location:t}: {name} is {other.label:t} here but {first.label:t} in {first.location:t}."
                )
            )
        else:
            unique.entries.append(first)
    return unique
