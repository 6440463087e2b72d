"""The append-only journal of labels and events, with one JSON object per line. File order, not time, orders them."""

import json
import os
import re
import secrets
import socket
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from calibration.message import Message
from station.common.checksummed_json import CHECKSUM_KEY, compute_checksum
from station.common.file_io import lock_directory, require_supported_format, sync_directory, sync_file
from station.common.keys import from_dict, get_field_names, key, to_dict
from station.common.station_name import read_station_name
from station.store.record import format_timestamp, get_utc_now

JOURNAL_FILE = "journal.jsonl"
JOURNAL_FORMAT = 1
TORN_LINE_SUFFIX = b" [torn]\n"  # terminates a partially written line, to distinguish it from corruption
# An interrupted write leaves a prefix of a record, which has neither the end of one nor a NUL.
_NOT_A_PREFIX = re.compile(rb'"crc32": \d+\}|\x00')


@dataclass(frozen=True)
class Event:
    kind: str = field(metadata=key("kind"))
    subject: str = field(metadata=key("subject"))  # a take's id, or the name of a recipe or device
    details: Mapping[str, Any] = field(metadata=key("details"))
    user_name: str = field(metadata=key("who"))
    time: datetime = field(default_factory=get_utc_now, metadata=key("time"))
    station: str = field(default_factory=socket.gethostname, metadata=key("station"))
    id: str = field(default_factory=lambda: secrets.token_hex(12), metadata=key("id"))  # unique in a plant


@dataclass(frozen=True)
class JournalLine:
    start: int
    stop: int
    event: Event | None  # None if the line is corrupt


def append_events(root: Path, events: Sequence[Event]) -> None:
    host, name = socket.gethostname(), read_station_name(root)
    events = [replace(event, station=name) if event.station == host else event for event in events]
    with lock_directory(root), (root / JOURNAL_FILE).open("a+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        terminator = b"" if file.read(1) in (b"", b"\n") else TORN_LINE_SUFFIX
        file.seek(0, os.SEEK_END)
        file.write(terminator + b"".join(map(_encode_event, events)))
        sync_file(file)
        if not size:
            sync_directory(root)


def read_journal_lines(root: Path, start: int = 0) -> Iterator[JournalLine]:
    """Yield the journal's lines from the byte offset `start`, skipping partially written ones."""
    path = root / JOURNAL_FILE
    if not path.exists():
        return
    with path.open("rb") as file:
        file.seek(start)
        for line in file:
            event = decode_line(line, path)
            if event or is_complete_line(line):
                yield JournalLine(start, start + len(line), event)
            start += len(line)


def read_raw_lines(root: Path, offsets: Iterable[int]) -> dict[int, bytes]:
    """Return the line at each of `offsets`, which is empty beyond the end of the journal."""
    lines, path = dict.fromkeys(offsets, b""), root / JOURNAL_FILE
    if lines and path.exists():
        with path.open("rb") as file:
            for offset in lines:
                file.seek(offset)
                lines[offset] = file.readline()
    return lines


def is_complete_line(line: bytes) -> bool:
    """Return whether the line was once written in full, so that failing to decode it means corruption."""
    is_terminated = line.endswith(b"\n") and not line.endswith(TORN_LINE_SUFFIX)
    return bool(line.strip()) and (is_terminated or _NOT_A_PREFIX.search(line) is not None)


def pad_journal(root: Path, size: int) -> None:
    """Extend a truncated journal to `size` bytes with a line of NULs.

    Every later index then detects the loss as a corrupt line, and new events leave its offsets free for a restore.
    """
    with lock_directory(root), (root / JOURNAL_FILE).open("ab") as file:
        if (missing_bytes := size - file.seek(0, os.SEEK_END)) > 1:
            file.write(bytes(missing_bytes - 1) + b"\n")
            sync_file(file)


def describe_corrupt_line(root: Path, offset: int) -> str:
    journal = root / JOURNAL_FILE
    return Message(t"{journal} has a corrupt line at byte {offset}, so a label or event is lost.")


def parse_event(values: Mapping[Any, Any]) -> Event:
    stored = {name: values[name] for name in get_field_names(Event)}
    return from_dict(Event, stored | {"time": datetime.fromisoformat(values["time"])})


def _encode_event(event: Event) -> bytes:
    values = {"format": JOURNAL_FORMAT, **to_dict(event), "time": format_timestamp(event.time)}
    # A file name or argument may contain undecodable bytes (lone surrogates), which the index cannot store.
    values = json.loads(json.dumps(values, ensure_ascii=False).encode(errors="replace"))
    return json.dumps(values | {CHECKSUM_KEY: compute_checksum(values)}, ensure_ascii=False).encode() + b"\n"


def decode_line(line: bytes, path: Path) -> Event | None:
    """Return the event in `line`, or None if it is not valid JSON or fails its checksum."""
    try:
        values = json.loads(line.removesuffix(TORN_LINE_SUFFIX))
    except ValueError, RecursionError:
        return None
    if not isinstance(values, dict) or values.pop(CHECKSUM_KEY, None) != compute_checksum(values):
        return None
    require_supported_format(values.pop("format"), JOURNAL_FORMAT, path)
    return parse_event(values)
