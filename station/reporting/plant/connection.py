"""Connections to a plant database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Engine, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError

from station.common.errors import StationError
from station.common.extras import require_extra
from station.reporting.database import QualityDatabase
from station.reporting.plant.address import DatabaseAddress
from station.reporting.schema import has_tables
from station.store.store import Store

# By default, libpq has no timeout, either for connecting or on a broken connection.
CONNECTION_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
    "application_name": "buzzline",
    "client_encoding": "utf8",
}
# Writers are serialised, so the server must disconnect a station that hangs in a transaction.
SESSION_TIMEOUTS_SQL = (
    "SET idle_in_transaction_session_timeout = '60s'; SET lock_timeout = '90s'; SET statement_timeout = '300s'"
)


def require_driver() -> None:
    require_extra("plant", "psycopg")


def create_plant_engine(address: DatabaseAddress) -> Engine:
    """Return an engine that connects lazily. Without a password, libpq uses PGPASSWORD or the pgpass file."""
    require_driver()
    url = make_url(address.url).set(drivername="postgresql+psycopg")
    arguments = {name: value for name, value in CONNECTION_DEFAULTS.items() if name not in url.query}
    if address.password:
        arguments["password"] = address.password
    engine = create_engine(url, connect_args=arguments, pool_pre_ping=True, hide_parameters=True)
    event.listen(engine, "connect", _set_session_timeouts)
    return engine


@contextmanager
def translate_driver_errors(address: DatabaseAddress) -> Iterator[None]:
    """Convert the driver's exceptions to StationError."""
    try:
        yield
    except DBAPIError as error:
        cause = " ".join(str(error.orig).partition("\n")[0].split()).rpartition("failed: ")[2].rstrip(".")
        if "password" in str(error.orig):
            raise StationError(
                t"The plant database {address} refused authentication ({cause}). "
                t"Enter the password with: buzzline sync {address.url} --save --ask-password"
            ) from None
        raise StationError(t"The plant database {address} cannot be used: {cause}.") from None


def check_database(address: DatabaseAddress) -> bool:
    """Return whether the database has Buzzline's tables. Raise StationError if it is unreachable or incompatible."""
    with (
        QualityDatabase(create_plant_engine(address)) as quality,
        translate_driver_errors(address),
        quality.engine.connect() as connection,
    ):
        return has_tables(connection)


def open_plant_database(address: DatabaseAddress, store: Store | None = None) -> QualityDatabase:
    """Open the plant database for queries. The files of takes that are in `store` can also be opened."""
    if not check_database(address):
        raise StationError(t"The plant database {address} holds no results yet. Run 'buzzline sync' on a station.")
    return QualityDatabase(create_plant_engine(address), store)


def _set_session_timeouts(connection: Any, _: object) -> None:
    connection.execute(SESSION_TIMEOUTS_SQL)
    connection.commit()
