"""The file that marks a store as incomplete, from a restore's first write to its last."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from calibration.message import Message
from station.common.file_io import CorruptFileError, sync_directory, translate_write_errors, write_durably
from station.common.keys import from_dict, key, to_dict

RESTORE_MARKER_FILE = "restoring.json"


@dataclass(frozen=True)
class RestoreMarker:
    source: str = field(metadata=key("source"))
    # the store lacked part of the backup's history, not just individual files
    blocks_testing: bool = field(metadata=key("blocks_testing"))

    @property
    def message(self) -> str:
        return Message(
            t"The restore from {self.source} has not finished, so the store is incomplete. "
            t"If it is no longer running, restore again."
        )


def read_restore_marker(root: Path) -> RestoreMarker | None:
    path = root / RESTORE_MARKER_FILE
    if not path.exists():
        return None
    with suppress(OSError, ValueError, TypeError):
        return from_dict(RestoreMarker, json.loads(path.read_bytes()))
    return RestoreMarker("?", blocks_testing=True)


def write_restore_marker(root: Path, source: Path, *, blocks_testing: bool) -> None:
    previous = read_restore_marker(root)
    marker = RestoreMarker(str(source), blocks_testing or bool(previous and previous.blocks_testing))
    write_durably(root / RESTORE_MARKER_FILE, json.dumps(to_dict(marker)).encode())


def remove_restore_marker(root: Path) -> None:
    with translate_write_errors(root):
        (root / RESTORE_MARKER_FILE).unlink(missing_ok=True)
        sync_directory(root)


def require_complete_restore(root: Path) -> None:
    if (marker := read_restore_marker(root)) and marker.blocks_testing:
        raise CorruptFileError(marker.message)
