"""Moving old takes to an archive directory.

For each hour, the files are copied and verified by reading them back. A catalogue of them is written to the archive and
then to the store, and only then are the originals deleted. If the process is killed at any point, every take can still
be found, and the next run resumes.

A full disk has no space for the store's catalogue until the originals are deleted. An empty marker file is then written
instead, and the catalogue is copied from the archive as soon as it fits.
"""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path

from station.common.checksummed_hdf5 import ARCHIVED_DIRECTORY, build_archive_unavailable_error, read_checksummed
from station.common.errors import StationError
from station.common.file_io import (
    DiskFullError,
    create_directory,
    has_content,
    list_file_names,
    lock_maintenance,
    read_bounded,
    require_supported_format,
    sync_directory,
    translate_write_errors,
    write_verified,
)
from station.common.keys import key
from station.common.parallel import ProgressCallback, offset_progress
from station.store.backup_destination import require_mounted
from station.store.catalogue import (
    ARCHIVE_FORMAT,
    build_catalogue,
    get_path_in_archive,
    read_archived_headers,
    read_archives,
    read_catalogue,
    write_archives,
)
from station.store.database import UnwritableIndexError
from station.store.disk_reserve import release_reserve
from station.store.index import StoreIndex, iter_hour_directories, read_validated_header
from station.store.record import TAKES_DIRECTORY, get_utc_now
from station.store.store import Store

ARCHIVED = "archived"  # event kind
ARCHIVE_MARKER_FILE = "archive.json"
MAX_MARKER_BYTES = 4096
PENDING_SUFFIX = ".pending"


@dataclass
class ArchiveResult:
    take_count: int = field(default=0, metadata=key("takes"))
    size_bytes: int = field(default=0, metadata=key("size_bytes"))
    # an error message for each corrupt file, which stays in the store
    integrity_errors: list[str] = field(default_factory=list, metadata=key("damage"))


def archive_takes(
    store: Store,
    directory: Path,
    keep_days: int,
    on_progress: ProgressCallback | None = None,
    user_name: str | None = None,
) -> ArchiveResult:
    """Move all takes to the archive in `directory`, except those of today and the `keep_days` UTC days before it.

    It is safe to call while a station is testing.
    """
    release_reserve(store.root)
    user_name = store.access.require_authorization(user_name, allow_qa=True)
    first_retained_day = date.fromordinal(max(get_utc_now().date().toordinal() - max(keep_days, 0), 1))
    directory, result = directory.expanduser().absolute(), ArchiveResult()
    with lock_maintenance(store.root):
        archive_id = _open_archive(store.root, directory, allow_create=True)
        pending_markers = find_pending_catalogues(store.root)
        with suppress(DiskFullError):
            _save_metadata(store.root, directory, archive_id, pending_markers)
        hours = sorted(
            hour for hour, _ in iter_hour_directories(store.root) if hour < f"{TAKES_DIRECTORY}/{first_retained_day}"
        )
        take_counts = {hour: count for hour in hours if (count := len(list_take_files(store.root / hour)))}
        done_count, total_count = 0, sum(take_counts.values())
        try:
            for _, day_hours in groupby(take_counts, lambda hour: hour.rpartition("/")[0]):
                for hour in day_hours:
                    on_hour_progress = offset_progress(on_progress, done_count, total_count)
                    _move_hour(store, hour, directory, archive_id, result, pending_markers, on_hour_progress)
                    done_count += take_counts[hour]
                    with suppress(DiskFullError):
                        _save_metadata(store.root, directory, archive_id, pending_markers)
                with suppress(DiskFullError, UnwritableIndexError):
                    store.index.sync_with_files()  # otherwise the next start would scan every modified directory
            _save_metadata(store.root, directory, archive_id, pending_markers)
            store.index.sync_with_files()
            # this index is in memory, but a running window reads the one on disk
            if store.index.database.path is None:
                StoreIndex(store.root).database.close()
        finally:
            if result.take_count:
                last_day = str(first_retained_day - timedelta(days=1))
                store.events.log_event(
                    ARCHIVED, archive_id, user_name, folder=str(directory), until=last_day, takes=result.take_count
                )
    return result


def locate_archive(store: Store, directory: Path, user_name: str | None = None) -> None:
    """Record `directory` as the current path of the existing archive that it contains."""
    store.access.require_authorization(user_name, allow_qa=True)
    with lock_maintenance(store.root):
        directory = directory.expanduser().absolute()
        archive_id = _open_archive(store.root, directory, allow_create=False)
        _save_metadata(store.root, directory, archive_id, find_pending_catalogues(store.root))
        store.index.sync_with_files()


def find_pending_catalogues(root: Path) -> list[Path]:
    """Return the marker files of the catalogues that have not yet been copied from their archive."""
    return sorted((root / TAKES_DIRECTORY).glob(f"*/*/.*{PENDING_SUFFIX}"))


def read_archive_id(directory: Path) -> str | None:
    """Return the id of the archive in `directory`, or None if no archive is reachable there."""
    path = directory / ARCHIVE_MARKER_FILE
    try:
        marker = json.loads(read_bounded(path, MAX_MARKER_BYTES) or b"")
        require_supported_format(marker["format"], ARCHIVE_FORMAT, path)
        return str(marker["id"])
    except OSError:
        return None
    except (ValueError, LookupError, TypeError) as error:
        raise StationError(t"{path} is corrupt or not Buzzline's. Restore it, or select another directory.") from error


def require_outside_store(root: Path, directory: Path) -> None:
    if directory.resolve().is_relative_to(root.resolve()):
        raise StationError(t"{directory} is inside the store. Select a directory on another disk.")
    if not directory.parent.is_dir():
        raise StationError(t"There is no directory {directory.parent}. Connect its drive, or check the path.")


def _open_archive(root: Path, directory: Path, *, allow_create: bool) -> str:
    """Return the id of the archive in `directory`, creating the archive if `allow_create` is set."""
    archives = read_archives(root)
    if (archive_id := read_archive_id(directory)) is None:
        # otherwise a new archive would be created in the empty mount point of an unmounted disk
        if directory in archives.values():
            raise build_archive_unavailable_error(directory)
        if not allow_create:
            raise StationError(t"There is no archive at {directory}. To create one, specify the days to keep.")
    require_outside_store(root, directory)
    if archive_id is None:
        require_mounted(directory)
        archive_id = secrets.token_hex(8)
        with translate_write_errors(directory):
            create_directory(directory / ARCHIVED_DIRECTORY)
        write_verified(
            directory / ARCHIVE_MARKER_FILE, json.dumps({"format": ARCHIVE_FORMAT, "id": archive_id}).encode()
        )
    return archive_id


def _save_metadata(root: Path, directory: Path, archive_id: str, pending_markers: list[Path]) -> None:
    """Write the archive's path and its pending catalogues to the store, and remove their `pending_markers`."""
    if (archives := read_archives(root)).get(archive_id) != directory:
        write_archives(root, archives | {archive_id: directory})
    for marker in list(pending_markers):
        name = marker.name.removeprefix(".").removesuffix(PENDING_SUFFIX)
        source = get_path_in_archive(directory, marker.parent.relative_to(root).as_posix()) / name
        if source.exists():  # otherwise the catalogue belongs to another archive
            read_catalogue(source)
            write_verified(marker.with_name(name), source.read_bytes())
            with translate_write_errors(marker):
                marker.unlink()
        pending_markers.remove(marker)


def _move_hour(
    store: Store,
    hour: str,
    directory: Path,
    archive_id: str,
    result: ArchiveResult,
    pending_markers: list[Path],
    on_progress: ProgressCallback | None,
) -> None:
    source_directory, target_directory = store.root / hour, get_path_in_archive(directory, hour)
    if target_directory.exists() and target_directory.samefile(source_directory):
        raise StationError(t"{target_directory} is a link to {source_directory}. Select a directory on another disk.")
    catalogued = read_archived_headers(source_directory)
    paths, sizes, headers = list_take_files(source_directory), {}, []
    for done_count, path in enumerate(paths):
        if on_progress:
            on_progress(done_count, len(paths))
        try:
            content, header = read_checksummed(path), read_validated_header(str(path))
        except StationError as error:
            result.integrity_errors.append(str(error))
            continue
        if not has_content(target_directory / path.name, content):
            require_reachable(directory, archive_id)
            write_verified(target_directory / path.name, content)
        sizes[path] = len(content)
        if catalogued.get(path.stem, {}).get("archive") != archive_id:
            headers.append(header)
    if headers:
        name, content = build_catalogue(archive_id, headers, existing_names=list_file_names(source_directory))
        write_verified(target_directory / name, content)
        try:
            _save_metadata(store.root, directory, archive_id, pending_markers)
            write_verified(source_directory / name, content)
        except DiskFullError:
            pending_markers.append(source_directory / f".{name}{PENDING_SUFFIX}")
            with translate_write_errors(source_directory):
                pending_markers[-1].touch()
                sync_directory(source_directory)
    with suppress(DiskFullError, UnwritableIndexError):  # the index is updated once there is space
        store.index.apply_results(hour, read_archived_headers(source_directory))
    require_reachable(directory, archive_id)
    for path, size in sizes.items():
        with translate_write_errors(path):
            path.unlink()
        result.take_count += 1
        result.size_bytes += size


def require_reachable(directory: Path, archive_id: str) -> None:
    if read_archive_id(directory) != archive_id:
        raise build_archive_unavailable_error(directory)


def list_take_files(directory: Path) -> list[Path]:
    return [directory / name for name in list_file_names(directory) if name.endswith(".h5")]
