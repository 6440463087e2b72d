"""Atomic, durable file operations: after a kill, a power cut or a full disk, a file is either complete or absent."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import BinaryIO

import platformdirs

from calibration.message import Message
from station.common.errors import StationError

PART_SUFFIX = ".part"
CORRUPT_SUFFIX = ".damaged"  # of a quarantined file
LOCK_TIMEOUT_S = 20
MOVEFILE_REPLACE_EXISTING, MOVEFILE_WRITE_THROUGH = 0x1, 0x8
READ_BLOCK_BYTES = 2**20
# Windows cannot rename or replace a file that a reader or virus scanner has open, or read a file that is being
# replaced.
RETRY_DELAYS_S = (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if sys.platform == "win32" else ()


class DiskFullError(StationError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            Message(
                t"The disk is full: there is no space left for {path}. "
                t"Everything stored so far is intact. Free some space, then try again."
            )
        )


class CorruptFileError(StationError):
    """A file of the store is corrupt, missing or unreadable."""


class ArchiveUnavailableError(StationError):
    """A file is in an archive whose disk or network share is not connected."""


def get_data_directory() -> Path:
    return platformdirs.user_data_path("buzzline", appauthor=False)


def get_default_store_root() -> Path:
    return get_data_directory() / "store"


@contextmanager
def translate_write_errors(path: Path) -> Iterator[None]:
    """Convert an OSError in the block to DiskFullError or StationError, with a message that names `path`."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DiskFullError(path) from error
        raise StationError(t"Cannot write {path}: {error.strerror or error:t}.") from error


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Hold an exclusive lock on `directory` across threads and processes. The OS releases it if the holder dies."""
    from filelock import FileLock  # slow to import, and most commands never need it

    with translate_write_errors(directory):
        create_directory(directory)
        with FileLock(directory / ".lock", timeout=LOCK_TIMEOUT_S):
            yield


@contextmanager
def lock_maintenance(root: Path) -> Iterator[None]:
    """Hold the store's maintenance lock, or raise StationError immediately if it is held.

    Archiving deletes files that a backup, restore or verification would read, so they are mutually exclusive.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(root / ".housekeeping.lock", timeout=0))
        except Timeout:
            raise StationError(
                t"{root} is being archived, backed up, restored or verified. Try again when that has finished."
            ) from None
        except OSError:
            pass  # a read-only store cannot be archived, so no lock is needed
        yield


def write_durably(path: Path, content: bytes) -> None:
    with open_atomic(path) as file:
        file.write(content)


@contextmanager
def open_atomic(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a temporary file that atomically replaces `path` once it is complete and synced to disk.

    `private` restricts the file's permissions to its owner.
    """
    part_path = path.with_name(path.name + PART_SUFFIX)
    with translate_write_errors(path):
        create_directory(path.parent)
        try:
            with open(part_path, "wb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
                yield file
                sync_file(file)
            replace_file(part_path, path)
        except BaseException:
            with suppress(OSError):
                part_path.unlink()
            raise
        sync_directory(path.parent)


def replace_file(source: Path, target: Path) -> None:
    """Rename `source` over `target`. This is durable on return on Windows, and after `sync_directory` elsewhere."""
    if sys.platform == "win32":
        import ctypes

        # os.replace makes the same call without MOVEFILE_WRITE_THROUGH, so a power cut can undo it.
        move_file = ctypes.WinDLL("kernel32", use_last_error=True).MoveFileExW

        def move_write_through() -> None:
            if not move_file(str(source), str(target), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH):
                error = ctypes.WinError(ctypes.get_last_error())
                error.strerror = str(error.strerror).rstrip(".")  # match the message of os.replace
                raise error

        retry_file_operation(move_write_through)
    else:
        retry_file_operation(partial(source.replace, target))


def read_bounded(path: Path, max_bytes: int) -> bytes | None:
    """Return the content, or None if it exceeds `max_bytes`. A device or a pipe reports size 0, and may never end."""
    if path.stat().st_size > max_bytes:
        return None
    blocks, size = [], 0
    with path.open("rb") as file:
        while size <= max_bytes and (block := file.read(READ_BLOCK_BYTES)):
            blocks.append(block)
            size += len(block)
    return b"".join(blocks) if size <= max_bytes else None


def retry_file_operation[T](operation: Callable[[], T]) -> T:
    """Call `operation`, and retry on PermissionError after each delay in RETRY_DELAYS_S."""
    for delay_s in RETRY_DELAYS_S:
        try:
            return operation()
        except PermissionError:
            time.sleep(delay_s)
    return operation()


def quarantine_file(path: Path) -> Path:
    """Rename a corrupt file to an unused name that ends in CORRUPT_SUFFIX, and return the new path."""
    names = (f"{path.name}{f'.{number}' * (number > 1)}{CORRUPT_SUFFIX}" for number in count(1))
    quarantine_path = next(candidate for candidate in map(path.with_name, names) if not candidate.exists())
    with translate_write_errors(path):
        retry_file_operation(partial(path.rename, quarantine_path))
    return quarantine_path


def has_content(path: Path, content: bytes) -> bool:
    """Return whether the file contains exactly `content`. On Linux, the page cache is bypassed."""
    try:
        with path.open("rb") as file:
            if sys.platform == "linux":
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            return file.read(len(content) + 1) == content
    except OSError:
        return False


def write_verified(path: Path, content: bytes) -> None:
    """Write `content` durably and read it back. On a mismatch, delete the file and raise StationError."""
    write_durably(path, content)
    if not has_content(path, content):
        with suppress(OSError):
            path.unlink()
        raise StationError(t"{path} did not read back as it was written. Check that disk. The original is intact.")


def list_file_names(directory: Path) -> list[str]:
    """Return the sorted entry names in `directory`, excluding hidden and partially written files."""
    names = os.listdir(directory) if directory.is_dir() else []  # noqa: PTH208 (a Path for each of a million is slow)
    return sorted(name for name in names if not name.startswith(".") and not name.endswith(PART_SUFFIX))


def create_directory(directory: Path) -> None:
    """Create `directory` and its missing parents durably."""
    if not directory.is_dir():
        if directory.parent != directory:  # the root of a missing drive is its own parent
            create_directory(directory.parent)
        directory.mkdir(exist_ok=True)
        sync_directory(directory.parent)


def sync_file(file: BinaryIO) -> None:
    """Make everything written to `file` durable."""
    file.flush()
    os.fsync(file.fileno())


def sync_directory(directory: Path) -> None:
    """Make the entries of `directory` durable with fsync. Windows has no equivalent call."""
    if sys.platform != "win32":
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def require_supported_format(file_format: int, supported_format: int, path: Path) -> None:
    if file_format > supported_format:
        raise StationError(
            t"{path} was written by a newer version of Buzzline (format {file_format} > {supported_format}). "
            t"Update Buzzline."
        )
