"""The spellings of a serial that differ only in letter case, which count as one unit.

SQLite and PostgreSQL fold case differently from each other and from Python, so the mapping is stored in a table.
"""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from station.domain.serials import fold_serial
from station.reporting import schema


def get_lookup_key(serial: str) -> str:
    return fold_serial(serial).upper()


def register_spellings(connection: Connection, serials: Iterable[str]) -> None:
    rows = [{"key": key, "serial": serial} for serial in serials if (key := get_lookup_key(serial)) != serial]
    schema.upsert_rows(connection, schema.serials, rows)


def find_spellings(connection: Connection, serials: Iterable[str]) -> set[str]:
    """Return every spelling under which qa_takes may hold the units with `serials`."""
    keys, columns = set(map(get_lookup_key, serials)), schema.serials.c
    return keys | set(connection.scalars(select(columns.serial).where(columns.key.in_(keys))))
