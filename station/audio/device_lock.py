"""Inter-process locks that allow one station per sound card and per store. The OS releases them on exit."""

import hashlib
import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from station.audio.card.names import DeviceName, may_share_card
from station.audio.card.registry import resolve_alias
from station.common.errors import StationError
from station.common.file_io import create_directory, translate_write_errors
from station.common.station_name import get_login_name

LOCK_TIMEOUT_S = 0.5  # a process that probes the lock holds it briefly
DEVICE_TABLE_TIMEOUT_S = 25.0  # longer than a listing of the devices may take
POLL_INTERVAL_S = 0.02

ReleaseCallback = Callable[[], None]


class InUseError(StationError):
    """Another station holds the lock."""


def lock_device(device: str) -> ReleaseCallback:
    name = resolve_alias(device)
    path = _get_lock_directory() / f"{_get_lock_prefix()}-{_hash_text(name)}.lock"
    with lock_device_table():
        for other_name, holder in find_held_devices().items():
            if not may_share_card(DeviceName.parse(name), DeviceName.parse(other_name)):
                continue
            if other_name == name:
                raise InUseError(t"Another Buzzline is using {device} ({holder}). Close it, or select another device.")
            raise InUseError(
                t"Another Buzzline is using {other_name} ({holder}), which may be the same sound card as {device}. "
                t"Close it, or give each station its own card under the same host API."
            )
        if release := _acquire_lock_and_write_holder(path, name):
            return release
    raise InUseError(t"Another Buzzline is using {device} ({_read_holder(path)}). Close it, or select another device.")


def find_device_holder(device: str) -> str | None:
    with lock_device_table():
        return find_held_devices().get(resolve_alias(device))


@contextmanager
def lock_device_table() -> Iterator[None]:
    """Prevent every station on this computer from locking a device while the context is open."""
    path = _get_lock_directory() / f"{_get_lock_prefix()}.lock"
    release = _acquire_lock(path, DEVICE_TABLE_TIMEOUT_S)
    if release is None:
        raise StationError("Another Buzzline is still listing the sound cards. Close it, then try again.")
    try:
        yield
    finally:
        release()


def find_held_devices() -> dict[str, str]:
    """Return the holder of each device that is in use, by device name. Call inside `lock_device_table`."""
    holders = {}
    for path in _get_lock_directory().glob(f"{_get_lock_prefix()}-*.lock"):
        if release := _acquire_lock(path, 0):
            release()
        else:
            holder, _, name = _read_holder_file(path).partition("\n")
            holders[name] = holder
    return holders


def lock_store(root: Path, *, simulated: bool) -> ReleaseCallback:
    """Lock the store and return the release callback. Simulated and real testing have separate locks."""
    path = root / (".simulating.lock" if simulated else ".testing.lock")
    if release := _acquire_lock_and_write_holder(path):
        return release
    raise InUseError(
        t"Another station is testing into the store {root} ({_read_holder(path)}). "
        t"Give each station a store of its own with --store."
    )


def _get_lock_directory() -> Path:
    return Path(os.environ.get("PROGRAMDATA") or "/tmp")  # not TMPDIR, which can differ between accounts


def _get_lock_prefix() -> str:
    # Each JACK server has devices of its own.
    return f"buzzline-devices-{_hash_text(os.environ.get('JACK_DEFAULT_SERVER', ''))}"


def _hash_text(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def _acquire_lock_and_write_holder(path: Path, device_name: str = "") -> ReleaseCallback | None:
    release = _acquire_lock(path, LOCK_TIMEOUT_S)
    if release:
        holder = f"{get_login_name()}@{socket.gethostname()}, PID {os.getpid()}, {datetime.now():%Y-%m-%d %H:%M}"
        # One holder file per account, because an account cannot replace another's file.
        holder_path = path.with_suffix(f".{_hash_text(get_login_name())}.holder")
        with suppress(OSError):  # the holder file is optional, and the disk may be full
            holder_path.unlink(missing_ok=True)
            with open(_create_shared_file(holder_path), "w", encoding="utf-8", errors="replace") as holder_file:
                holder_file.write(f"{holder}\n{device_name}")
    return release


def _read_holder(path: Path) -> str:
    return _read_holder_file(path).partition("\n")[0][:200]


def _read_holder_file(path: Path) -> str:
    try:
        newest_path = max(
            path.parent.glob(f"{path.stem}.*.holder"), key=lambda holder_file: holder_file.stat().st_mtime_ns
        )
        return newest_path.read_text("utf-8", errors="replace")
    except OSError, ValueError:
        return "?"


def _acquire_lock(path: Path, timeout_s: float) -> ReleaseCallback | None:
    """Lock `path`, whichever account has created it. filelock.FileLock refuses another account's file."""
    from filelock import lock_descriptor, unlock_descriptor

    deadline = time.monotonic() + timeout_s
    with translate_write_errors(path), ExitStack() as stack:
        create_directory(path.parent)
        descriptor = _open_lock_file(path)
        stack.callback(os.close, descriptor)
        while not lock_descriptor(descriptor, blocking=False):
            if time.monotonic() >= deadline:
                return None
            time.sleep(POLL_INTERVAL_S)
        stack.callback(unlock_descriptor, descriptor)
        return stack.pop_all().close


def _open_lock_file(path: Path) -> int:
    with suppress(FileExistsError):
        return _create_shared_file(path)
    try:
        return os.open(path, os.O_RDWR)  # NFS locks need write access
    except PermissionError:
        return os.open(path, os.O_RDONLY)


def _create_shared_file(path: Path) -> int:
    """Create `path` and return its descriptor. Every account can read it, whatever the umask."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o644)
    with suppress(OSError):  # some file systems have no modes
        os.fchmod(descriptor, 0o644)
    return descriptor
