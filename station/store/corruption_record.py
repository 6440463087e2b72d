"""The record of corruption detected in a store. An entry is reported until it is repaired or accepted as lost."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from calibration.message import Message
from station.common.errors import StationError
from station.common.file_io import ArchiveUnavailableError, write_durably
from station.common.keys import from_dict, key, to_dict
from station.store.calibrations import PROFILE_SAVED
from station.store.catalogue import CATALOGUE_SUFFIX, TakeLocator
from station.store.file_validation import validate_file
from station.store.journal import JOURNAL_FILE, describe_corrupt_line
from station.store.judges import TRAINED
from station.store.restore_marker import read_restore_marker
from station.store.store import RECIPE_SAVED, Store
from station.store.takes import TakeFilter

CORRUPTION_FILE = "damage.json"
CORRUPTION_FORMAT = 1
_TAKE_NAME = re.compile(r"\d{8}T\d{6}Z-[0-9a-f]{12}\.h5")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corruption:
    """A corrupt or missing file or journal line. Entries for the same file or line compare equal."""

    path: str = field(metadata=key("path"))  # relative to the store, with forward slashes
    message: str = field(default="", compare=False, metadata=key("message"))
    archive_id: str | None = field(default=None, metadata=key("archive"))  # of the archive that contains the file
    offset: int | None = field(default=None, metadata=key("offset"))  # byte offset, for a journal line
    accepted: bool = field(default=False, compare=False, metadata=key("accepted"))


def iter_corruption_messages(store: Store) -> Iterator[str]:
    """Yield a message for each recorded integrity error that persists. Only files with an entry are read."""
    if marker := read_restore_marker(store.root):
        yield marker.message
    yield from (
        entry.message
        for entry in _recheck_entries(store, (entry for entry in _merge_entries(store, ()) if not entry.accepted))
    )


def record_corruption(store: Store, new_entries: Iterable[Corruption]) -> list[str]:
    """Add `new_entries` to the record, remove repaired entries, and return the messages of the unaccepted ones."""
    entries = list(_recheck_entries(store, _merge_entries(store, new_entries)))
    messages = [entry.message for entry in entries if not entry.accepted]
    try:
        _write_corruption_record(store.root, entries)
    except StationError as error:  # a full or read-only store must still be verified and backed up
        log.warning("%s", error)
    marker = read_restore_marker(store.root)
    return [marker.message, *messages] if marker else messages


def accept_corruption(store: Store) -> int:
    """Stop reporting every current entry, and return how many were not accepted before."""
    entries = list(_recheck_entries(store, _merge_entries(store, ())))
    _write_corruption_record(store.root, [replace(entry, accepted=True) for entry in entries])
    return sum(not entry.accepted for entry in entries)


def read_corruption_record(root: Path) -> list[Corruption]:
    """Return the recorded entries, or none if the record is unreadable. The next `verify_store` rewrites it."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return [from_dict(Corruption, entry) for entry in json.loads((root / CORRUPTION_FILE).read_bytes())["entries"]]
    return []


def find_missing_versions(store: Store) -> Iterator[Corruption]:
    """Yield the recipes, judges and calibrations that the journal names and the store lacks."""
    repositories = {
        RECIPE_SAVED: store.recipes.files,
        TRAINED: store.judges.files,
        PROFILE_SAVED: store.calibrations.files,
    }
    for event in store.events.find_events(kinds=list(repositories)):
        if not (path := repositories[event.kind].get_path(event.subject, event.details["version"])).exists():
            yield Corruption(
                path.relative_to(store.root).as_posix(), Message(t"{path} is missing. Restore it from a backup.")
            )


def _merge_entries(store: Store, new_entries: Iterable[Corruption]) -> list[Corruption]:
    """Return the recorded entries, the index's errors and `new_entries`.

    Archived files sort last, as they are slow to read.
    """
    entries = [*read_corruption_record(store.root), *new_entries]
    for directory, name, message in store.index.list_integrity_errors():
        if directory != JOURNAL_FILE:
            entries.append(Corruption(f"{directory}/{name}{'' if name.endswith(CATALOGUE_SUFFIX) else '.h5'}", message))
    entries += [Corruption(JOURNAL_FILE, offset=offset) for offset in store.index.read_corrupt_lines()]
    return sorted(dict.fromkeys(entries), key=lambda entry: entry.archive_id is not None)


def _recheck_entries(store: Store, entries: Iterable[Corruption]) -> Iterator[Corruption]:
    locator, corrupt_lines = TakeLocator(store.root), store.index.read_corrupt_lines()
    for entry in entries:
        if entry.offset is None:
            message = _check_entry(store, locator, entry)
        else:
            message = describe_corrupt_line(store.root, entry.offset) if entry.offset in corrupt_lines else None
        if message:
            yield replace(entry, message=message)


def _check_entry(store: Store, locator: TakeLocator, entry: Corruption) -> str | None:
    """Return the entry's current message, or None if it has been repaired."""
    path = locator.get_path(entry.path, entry.archive_id)
    if entry.archive_id or path.exists():
        try:
            validate_file(path)
        except ArchiveUnavailableError:
            return entry.message
        except StationError as error:
            return str(error)
        return None
    # Deleting a stray file, a second copy or a settings file is a repair. Deleting a record is a loss.
    if _TAKE_NAME.fullmatch(path.name):
        return None if store.takes.count_takes(TakeFilter(id=path.stem)) else entry.message
    return entry.message if path.stem.isdecimal() else None


def _write_corruption_record(root: Path, entries: list[Corruption]) -> None:
    if entries or (root / CORRUPTION_FILE).exists():
        content = {"format": CORRUPTION_FORMAT, "entries": [to_dict(entry) for entry in entries]}
        write_durably(root / CORRUPTION_FILE, json.dumps(content).encode())
