"""The source recording of each clip. Clips of one recording are correlated, so splitting them inflates accuracy."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from station.common.errors import StationError
from station.common.spreadsheet import read_candidate_tables
from station.sound_classification.column_roles import find_column_roles

METADATA_SUFFIXES = (".csv", ".tsv", ".xlsx")
MAX_TITLE_ROWS = 100
_FREESOUND_PATTERN = re.compile(r"\d+-(\d+)-[A-Z]-\d+|(\d+)-\d+-\d+-\d+")  # as ESC-50 and UrbanSound8K name their clips
_SEGMENT_PATTERN = re.compile(
    r"(.+?)[-_ .]*(?:(?<![a-z])(?:part|seg|segment|chunk|slice|cut)[-_ ]*\d+|\(\d+\)|copy)", re.IGNORECASE
)
_COUNTER_PATTERN = re.compile(r"(.*\d.*)[-_ .](?:\d+|[a-z])", re.IGNORECASE)


def infer_sources(clips: list[PurePosixPath]) -> list[str]:
    """Return the source of each of one class's clips: by subdirectory, or else by name, if that gives two or more."""
    by_directory = [str(clip.parent) if len(clip.parts) > 2 else str(clip) for clip in clips]
    by_name = [_infer_source_from_name(clip) for clip in clips]
    if 1 < len(set(by_directory)) < len(clips):
        return by_directory
    is_freesound = all(_FREESOUND_PATTERN.fullmatch(clip.stem) for clip in clips)
    return by_name if is_freesound or len(set(by_name)) > 1 else [str(clip) for clip in clips]


def read_clip_metadata(directory: Path, clips: list[PurePosixPath]) -> dict[PurePosixPath, dict[str, str]]:
    """Return each clip's "source" and "fold", from any table in `directory` with those columns and a column "file"."""
    rows: dict[str, dict[str, str]] = {}
    for sheet in sorted(path for path in directory.iterdir() if path.suffix.lower() in METADATA_SUFFIXES):
        with suppress(StationError):  # unrelated files are ignored
            for reading in read_candidate_tables(sheet):
                with suppress(StationError):  # wrong delimiter
                    rows |= _index_rows_by_file(cells for _, cells in reading)
    metadata = {}
    for clip in clips:
        spellings = (str(clip), str(clip.with_suffix("")), clip.name, clip.stem)
        metadata[clip] = next((rows[key] for key in map(str.casefold, spellings) if key in rows), {})
    return metadata


def _infer_source_from_name(clip: PurePosixPath) -> str:
    if match := _FREESOUND_PATTERN.fullmatch(clip.stem):
        return match[1] or match[2]
    match = _SEGMENT_PATTERN.fullmatch(clip.stem) or _COUNTER_PATTERN.fullmatch(clip.stem)
    return str(clip.parent / (match[1] if match else clip.stem))


def _index_rows_by_file(rows: Iterable[Sequence[str]]) -> dict[str, dict[str, str]]:
    rows = iter(rows)
    for roles in map(find_column_roles, islice(rows, MAX_TITLE_ROWS)):
        if "file" in roles and ("source" in roles or "fold" in roles):
            cells = (
                {role: row[indices[0]] for role, indices in roles.items() if indices[0] < len(row) and row[indices[0]]}
                for row in rows
            )
            return {row["file"].replace("\\", "/").removeprefix("./").casefold(): row for row in cells if "file" in row}
    return {}
