"""Distinguishing a mounted backup disk from its empty mount point."""

import json
import re
from contextlib import suppress
from pathlib import Path

from calibration.message import Message
from station.common.errors import StationError
from station.common.file_io import write_durably

DESTINATIONS_FILE = "backups.json"
FSTAB = Path("/etc/fstab")
MOUNTS = Path("/proc/self/mounts")


class BackupMissingError(StationError):
    """A directory that previously contained this store's backup no longer does."""

    def __init__(self, directory: Path) -> None:
        super().__init__(
            Message(
                t"The backup at {directory} cannot be found, and nothing was written there. Connect its disk or share. "
                t"For a replacement disk, start a new backup: in the window, or with 'buzzline backup --new'."
            )
        )


def read_destinations(root: Path) -> list[str]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return list(json.loads((root / DESTINATIONS_FILE).read_bytes())["directories"])
    return []


def is_known_destination(root: Path, directory: Path) -> bool:
    return any(Path(destination).resolve() == directory.resolve() for destination in read_destinations(root))


def add_destination(root: Path, directory: Path) -> None:
    if str(directory) not in (destinations := read_destinations(root)):
        content = json.dumps({"format": 1, "directories": [*destinations, str(directory)]}, indent=1)
        with suppress(StationError):  # a full or read-only store must still be backed up
            write_durably(root / DESTINATIONS_FILE, content.encode())


def require_mounted(directory: Path) -> None:
    """Raise StationError if `directory` is below a mount point that is in fstab but not mounted.

    This applies to Linux only: on Windows, the drive letter is absent.
    """
    if not (mounted := _read_mount_points(MOUNTS)):
        return
    for mount_point in _read_mount_points(FSTAB) - mounted - {Path("/")}:
        if directory.resolve().is_relative_to(mount_point):
            raise StationError(t"No disk or share is mounted at {mount_point}. Mount it, then try again.")


def _read_mount_points(table_path: Path) -> set[Path]:
    """Parse the second field of a file in the format of fstab(5), which writes a space as an octal escape."""
    try:
        rows = [line.split() for line in table_path.read_text("utf-8", errors="surrogateescape").splitlines()]
    except OSError:
        return set()
    fields = (row[1] for row in rows if len(row) > 1 and not row[0].startswith("#") and row[1].startswith("/"))
    paths = (Path(re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), field)) for field in fields)
    return {path.parent.resolve() / path.name if path.name else path for path in paths}
