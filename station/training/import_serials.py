"""Serials for imported recordings that have none."""

import filecmp
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

from station.domain.serials import MAX_SERIAL_LENGTH
from station.training.label_sheet import LabelEntry

MAX_PATH_CHARACTERS = MAX_SERIAL_LENGTH - 10  # reserves space for a numeric suffix


def derive_serials(entries: Sequence[LabelEntry], directory: Path, is_imported: Callable[[str], bool]) -> list[str]:
    """Return each entry's serial: its own, else its file's stem, else its path from `directory`, as in bad/1.

    The stem is used only if no other recording has it, in `entries` or according to `is_imported`.
    """
    paths_by_stem: dict[str, list[Path]] = defaultdict(list)
    for entry in entries:
        if entry.file and not entry.serial:
            paths_by_stem[entry.file.stem.strip().casefold()].append(entry.file)
    ambiguous_stems = {stem for stem, paths in paths_by_stem.items() if not _are_copies(paths)}
    used_serials = {entry.serial.casefold() for entry in entries if entry.serial}
    serials = []
    for entry in entries:
        serial = entry.serial
        if not serial:
            assert entry.file is not None
            serial = next(
                candidate
                for candidate in _iter_candidates(entry.file, directory)
                if candidate.casefold() not in ambiguous_stems
                and candidate.casefold() not in used_serials
                and not is_imported(candidate)
            )
            used_serials.add(serial.casefold())
        serials.append(serial)
    return serials


def _are_copies(paths: list[Path]) -> bool:
    try:
        return all(filecmp.cmp(paths[0], path, shallow=False) for path in paths[1:])
    except OSError:
        return False


def _iter_candidates(file: Path, directory: Path) -> Iterator[str]:
    yield file.stem.strip()
    relative = file.relative_to(directory) if file.is_relative_to(directory) else Path(*file.parts[-2:])
    for parent in (relative.parent, directory.resolve().name / relative.parent):
        serial = (parent / file.stem).as_posix()[-MAX_PATH_CHARACTERS:].strip()
        yield serial
    yield from (f"{serial} ({number})" for number in count(2))
