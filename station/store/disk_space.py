"""Free space on the store's disk, and an estimate of the days until it is full."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import func, select

from station.common.keys import key
from station.store import tables
from station.store.archive import read_archive_id
from station.store.catalogue import TakeLocator, read_archives
from station.store.record import generate_take_id, get_take_directory, get_utc_now
from station.store.store import Store

RECENT_DAYS = 7
SAMPLE_FILE_COUNT = 200
OVERHEAD_BYTES = 4096  # a take's rows in the index, and the unused end of its file's last block
MIN_DAYS_LEFT, MIN_FREE_BYTES = 14, 10**9

_takes = tables.takes.c


@dataclass(frozen=True)
class ArchiveStatus:
    directory: str = field(metadata=key("folder"))
    take_count: int = field(metadata=key("takes"))
    is_reachable: bool = field(metadata=key("reachable"))


@dataclass(frozen=True)
class DiskSpace:
    free_bytes: int = field(metadata=key("free_bytes"))
    disk_bytes: int = field(metadata=key("disk_bytes"))
    take_count: int = field(metadata=key("takes"))  # excluding archived takes
    bytes_per_day: float = field(metadata=key("bytes_a_day"))  # mean over the last RECENT_DAYS
    archives: tuple[ArchiveStatus, ...] = field(metadata=key("archives"))

    @property
    def days_left(self) -> float | None:
        """Days until the disk is full at the recent rate, or None if nothing was stored in RECENT_DAYS."""
        return self.free_bytes / self.bytes_per_day if self.bytes_per_day else None

    @property
    def is_low(self) -> bool:
        return self.free_bytes < MIN_FREE_BYTES or (self.days_left is not None and self.days_left < MIN_DAYS_LEFT)


def measure_disk_space(store: Store) -> DiskSpace:
    """Return the disk space and each archive's status.

    It accesses the archives, so do not call it on the GUI thread.
    """
    usage, take_counts = shutil.disk_usage(store.root), store.takes.count_by_archive()
    archives = tuple(
        ArchiveStatus(str(directory), take_counts.get(archive_id, 0), read_archive_id(directory) == archive_id)
        for archive_id, directory in read_archives(store.root).items()
    )
    return DiskSpace(usage.free, usage.total, take_counts.get(None, 0), _estimate_bytes_per_day(store), archives)


def _estimate_bytes_per_day(store: Store) -> float:
    """Return the mean growth in bytes per day over RECENT_DAYS, or over a younger store's age of at least one day."""
    is_recent = _takes.folder >= get_take_directory(generate_take_id(get_utc_now() - timedelta(days=RECENT_DAYS)))
    newest_query = (
        select(_takes.folder, _takes.id, _takes.archive).order_by(_takes.sequence.desc()).limit(SAMPLE_FILE_COUNT)
    )
    database = store.index.database
    recent_count: int = database.fetch_scalar(select(func.count()).where(is_recent))
    first_time = database.fetch_scalar(select(_takes.time).order_by(_takes.folder).limit(1))
    locator, sizes = TakeLocator(store.root), []
    for directory, take_id, archive_id in database.fetch_rows(newest_query) if recent_count else ():
        with suppress(OSError):
            sizes.append(locator.get_take_path(directory, take_id, archive_id).stat().st_size + OVERHEAD_BYTES)
    if not (sizes and first_time):
        return 0.0
    days = min(max((get_utc_now() - datetime.fromisoformat(first_time)) / timedelta(days=1), 1), RECENT_DAYS)
    return recent_count * sum(sizes) / len(sizes) / days
