"""The record of results delivered to the MES. A stored unit is pending until it is recorded here."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, func, select

from station.common.errors import StationError
from station.common.file_io import create_directory, require_supported_format, translate_write_errors
from station.common.sqlite import open_durable_transaction
from station.integrations.settings import get_integrations_directory
from station.store import tables
from station.store.record import Purpose
from station.store.store import Store

OUTBOX_FILE = "mes.sqlite"
OUTBOX_FORMAT_VERSION = 1
# In takes. A take can be indexed after later ones: shortly after with concurrent writers, long after with a crash.
SHORT_LOOKBACK, FULL_LOOKBACK = 50, 10_000
SCHEMA = (
    # `state` is 'staged' while the complete file is at `part`, 'lost' if it disappeared, and NULL once delivered.
    "CREATE TABLE given (take TEXT PRIMARY KEY, sequence INTEGER NOT NULL, state TEXT, part TEXT, name TEXT)",
    "CREATE INDEX given_in_order ON given (sequence)",
    "CREATE INDEX given_undone ON given (state) WHERE state IS NOT NULL",
    "CREATE TABLE mounts (folder TEXT PRIMARY KEY, mount TEXT NOT NULL)",
    f"PRAGMA user_version = {OUTBOX_FORMAT_VERSION}",
)

_takes = tables.takes.c


class Outbox:
    """Initialised on first use. Units that were tested before then are not delivered."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._path = get_integrations_directory(store.root) / OUTBOX_FILE

    def ensure_initialised(self) -> None:
        with self._open_transaction():
            pass

    def list_pending(self, lookback: int = FULL_LOOKBACK) -> dict[str, int]:
        """Return the sequence numbers of the pending takes by take id, oldest first."""
        with self._open_transaction() as connection:
            return self._query_pending(connection, lookback)

    def count_pending(self) -> int:
        """Return the number of pending takes without listing them."""
        with self._open_transaction() as connection, self._store.index.database.open_connection() as index:
            (unfinished_count,) = connection.execute("SELECT count(*) FROM given WHERE state IS NOT NULL").fetchone()
            count_query = select(func.count()).where(*_build_tested_conditions(_get_max_sequence(connection)))
            return int(unfinished_count + index.scalar(count_query))

    def skip_pending(self) -> int:
        with self._open_transaction() as connection:
            return _mark_delivered(connection, self._query_pending(connection, FULL_LOOKBACK))

    def mark_staged(self, files: Iterable[tuple[str, int, str, str]]) -> None:
        """Record staged files, each as (take id, sequence number, staged path, final path)."""
        with self._open_transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO given VALUES (?, ?, 'staged', ?, ?)", files)
            connection.execute(
                "DELETE FROM given WHERE sequence < ? AND +state IS NULL",
                [_get_max_sequence(connection) - 2 * FULL_LOOKBACK],
            )

    def list_staged(self) -> list[tuple[str, str, str]]:
        with self._open_transaction() as connection:
            rows = connection.execute("SELECT sequence, take, part, name FROM given WHERE state = 'staged'").fetchall()
        return [row[1:] for row in sorted(rows)]

    def record_outcomes(self, delivered_ids: Iterable[str], lost_ids: Iterable[str]) -> None:
        """Mark `delivered_ids` as complete, and `lost_ids` as pending again."""
        with self._open_transaction() as connection:
            connection.executemany(
                "UPDATE given SET state = NULL, part = NULL, name = NULL WHERE take = ?", zip(delivered_ids)
            )
            connection.executemany("UPDATE given SET state = 'lost' WHERE take = ?", zip(lost_ids))

    def get_mount_point(self, directory: str) -> str | None:
        with self._open_transaction() as connection:
            row = connection.execute("SELECT mount FROM mounts WHERE folder = ?", [directory]).fetchone()
        return row[0] if row else None

    def save_mount_point(self, directory: str, mount_point: str) -> None:
        with self._open_transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO mounts VALUES (?, ?)", [directory, mount_point])

    def clear_mount_points(self) -> None:
        with self._open_transaction() as connection:
            connection.execute("DELETE FROM mounts")

    def _query_pending(self, connection: sqlite3.Connection, lookback: int) -> dict[str, int]:
        after_sequence = min(_get_max_sequence(connection), self._get_newest_sequence()) - lookback
        recorded_ids = {
            take for (take,) in connection.execute("SELECT take FROM given WHERE sequence > ?", [after_sequence])
        }
        lost_takes = dict(connection.execute("SELECT take, sequence FROM given WHERE state = 'lost'"))
        return lost_takes | {
            take: sequence
            for take, sequence in self._list_tested_takes(after_sequence).items()
            if take not in recorded_ids
        }

    def _get_newest_sequence(self) -> int:
        with self._store.index.database.open_connection() as index:
            return index.scalar(select(func.max(_takes.sequence))) or 0

    def _list_tested_takes(self, after_sequence: int) -> dict[str, int]:
        query = (
            select(_takes.id, _takes.sequence)
            .where(*_build_tested_conditions(after_sequence))
            .order_by(_takes.sequence)
        )
        with self._store.index.database.open_connection() as index:
            return {row.id: row.sequence for row in index.execute(query)}

    @contextmanager
    def _open_transaction(self) -> Iterator[sqlite3.Connection]:
        """Yield a connection in one transaction, which is committed durably on exit."""
        with translate_write_errors(self._path):
            create_directory(self._path.parent)
        try:
            with open_durable_transaction(self._path) as connection:
                (format_version,) = connection.execute("PRAGMA user_version").fetchone()
                require_supported_format(format_version, OUTBOX_FORMAT_VERSION, self._path)
                if not format_version:
                    for statement in SCHEMA:
                        connection.execute(statement)
                    newest_sequence = self._get_newest_sequence()
                    earlier_takes = self._list_tested_takes(newest_sequence - 2 * FULL_LOOKBACK)
                    _mark_delivered(connection, earlier_takes | {"": newest_sequence})  # the empty id marks the start
                yield connection
        except sqlite3.Error as error:
            raise StationError(t"Cannot use the MES outbox {self._path}: {error}.") from error


def _build_tested_conditions(after_sequence: int) -> list[ColumnElement[bool]]:
    return [_takes.sequence > after_sequence, _takes.purpose == Purpose.TESTED, ~_takes.repeated]


def _get_max_sequence(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT max(sequence) FROM given").fetchone()[0] or 0)


def _mark_delivered(connection: sqlite3.Connection, takes: dict[str, int]) -> int:
    connection.executemany("INSERT OR REPLACE INTO given (take, sequence) VALUES (?, ?)", takes.items())
    return len(takes)
