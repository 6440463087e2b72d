"""Copying and repairing the journal. It is append-only, so a copy is always a prefix of the original."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from station.common.file_io import CORRUPT_SUFFIX, lock_directory, sync_directory, sync_file
from station.store.journal import JOURNAL_FILE, read_journal_lines

BLOCK_BYTES = 2**20
MAX_UNEXPLAINED_BYTES = 8  # the random id of an event alone has 24

type ByteRange = tuple[int, int]


def get_journal_size(root: Path) -> int:
    path = root / JOURNAL_FILE
    return path.stat().st_size if path.exists() else 0


def find_corrupt_ranges(root: Path) -> list[ByteRange]:
    return [(line.start, line.stop) for line in read_journal_lines(root) if line.event is None]


def are_journals_consistent(first: Path, second: Path) -> bool:
    """Return whether one store's journal is a prefix of the other's, ignoring the corrupt lines of either."""
    common = (0, min(get_journal_size(first), get_journal_size(second)))
    if all(left == right for left, right in _read_blocks(first, second, [common])):
        return True
    if intact := _subtract_ranges(common, find_corrupt_ranges(first) + find_corrupt_ranges(second)):
        return all(left == right for left, right in _read_blocks(first, second, intact))
    # No line is intact in both, so compare the remaining bytes. NUL stands for a lost byte.
    pairs = (pair for blocks in _read_blocks(first, second, [common]) for pair in zip(*blocks, strict=True))
    return sum(left != right and 0 not in (left, right) for left, right in pairs) <= MAX_UNEXPLAINED_BYTES


def extend_journal(target: Path, source: Path, end: int) -> int:
    """Append the part of the source's first `end` bytes that the target lacks, and return its size in bytes."""
    with lock_directory(target):
        if (start := get_journal_size(target)) >= end:
            return 0
        _copy_range(target, source, start, end)
    return end - start


def repair_journal(target: Path, source: Path) -> bool:
    """Overwrite the corrupt lines of `target` where `source` is intact, and return whether any were repaired.

    The two journals must be consistent.
    """
    if not (corrupt_ranges := find_corrupt_ranges(target)):
        return False
    source_size, unusable = get_journal_size(source), find_corrupt_ranges(source)
    ranges = [
        part for start, stop in corrupt_ranges for part in _subtract_ranges((start, min(stop, source_size)), unusable)
    ]
    if ranges:
        with lock_directory(target):
            shutil.copyfile(target / JOURNAL_FILE, target / (JOURNAL_FILE + CORRUPT_SUFFIX))
            for start, stop in ranges:
                _copy_range(target, source, start, stop)
    return bool(ranges)


def _subtract_ranges(full_range: ByteRange, excluded: Iterable[ByteRange]) -> list[ByteRange]:
    (cursor, end), remaining = full_range, []
    for start, stop in [*sorted(excluded), (end, end)]:
        if cursor < min(start, end):
            remaining.append((cursor, min(start, end)))
        cursor = max(cursor, stop)
    return remaining


def _read_blocks(first: Path, second: Path, ranges: list[ByteRange]) -> Iterator[tuple[bytes, bytes]]:
    if not any(start < stop for start, stop in ranges):
        return
    with (first / JOURNAL_FILE).open("rb") as left, (second / JOURNAL_FILE).open("rb") as right:
        for start, stop in ranges:
            left.seek(start)
            right.seek(start)
            for offset in range(start, stop, BLOCK_BYTES):
                size = min(BLOCK_BYTES, stop - offset)
                yield left.read(size), right.read(size)


def _copy_range(target: Path, source: Path, start: int, end: int) -> None:
    (target / JOURNAL_FILE).touch()
    with (source / JOURNAL_FILE).open("rb") as original, (target / JOURNAL_FILE).open("r+b") as copy:
        original.seek(start)
        copy.seek(start)
        for offset in range(start, end, BLOCK_BYTES):
            copy.write(original.read(min(BLOCK_BYTES, end - offset)))
        sync_file(copy)
    sync_directory(target)
