"""Synchronisation status, saved in the store so that any process can show it while the database is unreachable."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import func, select

from calibration.message import deserialize_message
from station.common.errors import StationError
from station.common.file_io import write_durably
from station.common.keys import key
from station.reporting.plant.address import DatabaseAddress
from station.reporting.plant.settings import read_plant_settings
from station.store import tables
from station.store.store import Store

SYNC_STATUS_FILE = ".sync.json"

_POSITION_COLUMNS = (tables.takes.c.sequence, tables.events.c.position)


class SyncRecord(BaseModel):
    """The result of the last attempt, for display only. The database's cursors determine what has been sent."""

    database: str
    last_success: datetime | None = None
    sent_to: tuple[int, int] = (-1, -1)  # the takes' sequence, and the journal's position
    error: str | None = None
    error_message: dict[str, Any] | None = None  # the template and values of `error`


@dataclass(frozen=True)
class SyncState:
    database: str = field(metadata=key("database"))
    last_success: datetime | None = field(metadata=key("last_success"))
    pending_count: int = field(metadata=key("waiting"))  # takes and events
    error: str | None = field(metadata=key("error"))  # of the last attempt


def get_sync_state(store: Store) -> SyncState | None:
    """Return the status without network access, or None if the station has no plant database."""
    if (url := read_plant_settings(store.root).url) is None:
        return None
    record = read_sync_record(store, DatabaseAddress(url))
    with store.index.database.open_connection() as connection:
        counts = (
            select(func.count()).where(column > sent_position)
            for column, sent_position in zip(_POSITION_COLUMNS, record.sent_to, strict=True)
        )
        pending_count = sum(connection.scalar(count) or 0 for count in counts)
    error = deserialize_message(record.error_message) if record.error_message else record.error
    return SyncState(record.database, record.last_success, pending_count, error)


def get_end_positions(store: Store) -> tuple[int, int]:
    """Return the last take sequence number and the last journal position; -1 if there is none."""
    store.index.sync_with_journal()
    with store.index.database.open_connection() as connection:
        takes, events = (
            connection.scalar(select(func.coalesce(func.max(column), -1))) or 0 for column in _POSITION_COLUMNS
        )
    return takes, events


def read_sync_record(store: Store, address: DatabaseAddress) -> SyncRecord:
    with suppress(OSError, ValueError):
        record = SyncRecord.model_validate_json((store.root / SYNC_STATUS_FILE).read_bytes())
        if record.database == str(address):
            return record
    return SyncRecord(database=str(address))


def write_sync_record(store: Store, record: SyncRecord) -> None:
    with suppress(StationError):  # a full disk must not prevent synchronisation
        write_durably(store.root / SYNC_STATUS_FILE, record.model_dump_json().encode())
