"""Diagnostics of persistent data: the disk, the store, the settings and the users."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from datetime import timedelta
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from calibration.message import Message
from station.common.errors import StationError
from station.common.file_io import translate_write_errors
from station.common.log import LOG_FILE
from station.common.settings import SETTINGS_FILE, read_all_sections, read_section
from station.diagnostics.result import DiagnosticResult, report_fault, report_ok, report_warning
from station.store.audit_log import USER_ADDED
from station.store.corruption_record import iter_corruption_messages
from station.store.disk_space import measure_disk_space
from station.store.record import get_utc_now
from station.store.store import Store
from station.store.takes import TakeFilter
from station.store.user_registry import USERS_FILE, Role, read_user_registry

MIN_FREE_GB = 0.1
DAYS_PER_YEAR = 365
CLOCK_TOLERANCE = timedelta(minutes=5)
MAX_LISTED_ERRORS = 5


def check_disk(store: Store) -> Iterator[DiagnosticResult]:
    with translate_write_errors(store.root), tempfile.TemporaryFile(dir=store.root) as file:
        file.write(bytes(4096))
        file.flush()
    disk_space = measure_disk_space(store)
    free_gb, days_left = disk_space.free_bytes / 1e9, disk_space.days_left
    if disk_space.is_low:
        text = Message(t"Only {free_gb:.1f} GB are free for the store. Free some space, or archive old days.")
        yield (report_fault if free_gb < MIN_FREE_GB else report_warning)(text)
    elif days_left is not None and days_left < DAYS_PER_YEAR:
        yield report_ok(
            Message(t"{free_gb:.0f} GB are free for the store, which is enough for about {days_left:.0f} days.")
        )
    else:
        yield report_ok(Message(t"{free_gb:.0f} GB are free for the store."))
    for archive in (status for status in disk_space.archives if not status.is_reachable):
        yield report_warning(
            Message(t"The archive {archive.directory} is unavailable, so its audio cannot be played. Reconnect it.")
        )


def check_store(store: Store) -> Iterator[DiagnosticResult]:
    """Yield the unrepaired corruption that indexing, verification, backup or restore has detected."""
    if messages := list(iter_corruption_messages(store)):
        yield from map(report_fault, messages[:MAX_LISTED_ERRORS])
        yield report_fault(
            Message(
                t"Corrupt or missing files in the store: {len(messages)}. Restore them from a backup. "
                t"If none has them, accept the losses under Quality, Data, or with 'buzzline verify --accept-losses'."
            )
        )
    else:
        yield report_ok(Message(t"No corruption is known in {store.root}. 'buzzline verify' reads every file."))
    if store.index.database.path is None:
        yield report_fault(
            "The store's index cannot be written. Free some space, or grant write access to its directory."
        )
    if (last_take := store.takes.find_latest_take(TakeFilter())) and last_take.time > get_utc_now() + CLOCK_TOLERANCE:
        timestamp = f"{last_take.time.astimezone():%Y-%m-%d %H:%M}"
        yield report_warning(
            Message(t"The last unit is dated {timestamp}, which is in the future. Check this computer's clock.")
        )
    yield report_ok(Message(t"The log is {store.root / LOG_FILE}."))


def check_settings(root: Path, sections: Mapping[str, type[BaseModel]]) -> Iterator[DiagnosticResult]:
    path = root / SETTINGS_FILE
    results = []
    for name in read_all_sections(root):
        if name in sections:
            try:
                read_section(root, name, sections[name])
            except StationError as error:
                results.append(report_fault(str(error)))
        elif close_matches := get_close_matches(name.lower(), sections, n=1):
            results.append(
                report_warning(Message(t"[{name}] in {path} has no effect. Did you mean [{close_matches[0]}]?"))
            )
        else:
            results.append(
                report_warning(Message(t"{name} in {path} has no effect. The sections are {', '.join(sections)}."))
            )
    yield from results or [report_ok("The settings are valid.")]


def check_users(store: Store) -> Iterator[DiagnosticResult]:
    engineers, path = [account.name for account in read_user_registry(store.root).engineers], store.root / USERS_FILE
    if len(engineers) > 1:
        yield report_ok(Message(t"Changes require one of the engineers: {', '.join(engineers)}"))
    elif engineers:
        yield report_warning(Message(t"{engineers[0]} is the only engineer. Add a second, who can replace a lost PIN."))
    elif not path.exists() and any(
        event.details["role"] == Role.ENGINEER for event in store.events.find_events(kinds=[USER_ADDED])
    ):
        yield report_fault(
            Message(t"{path} is missing, so anyone may change this station. Restore it, or add an engineer again.")
        )
    else:
        yield report_warning("There is no engineer, so anyone may change this station. Add one under Set-up, Users.")


def list_startup_errors(store: Store, device: str | None) -> list[str]:
    """Return the errors in the settings, the user registry and the calibration, and the first recorded corruption."""
    messages: list[str] = []
    readers: list[Callable[[], object]] = [
        lambda: read_all_sections(store.root),
        lambda: read_user_registry(store.root),
        lambda: device and store.calibrations.load_current_profile(device),
        lambda: messages.extend(islice(iter_corruption_messages(store), 1)),
    ]
    for reader in readers:
        try:
            reader()
        except StationError as error:
            messages.append(str(error))
    return list(dict.fromkeys(messages))
