"""Synchronisation of a store's results to a plant database, once or periodically."""

import logging
import time
from collections.abc import Callable, Iterator

from calibration.message import serialize_message
from station.common.errors import CancelledError, StationError
from station.common.parallel import ProgressCallback
from station.reporting.database import QualityDatabase
from station.reporting.ingest import ingest_store
from station.reporting.plant.address import DatabaseAddress
from station.reporting.plant.connection import create_plant_engine, translate_driver_errors
from station.reporting.plant.state import SyncRecord, get_end_positions, read_sync_record, write_sync_record
from station.store.record import get_utc_now
from station.store.store import Store

POLL_INTERVAL_S = 0.2

log = logging.getLogger(__name__)


def sync_store(store: Store, address: DatabaseAddress, on_progress: ProgressCallback | None = None) -> int:
    """Send the rows that the database lacks, and return their count. It is safe to interrupt at any point."""
    previous_record, end_positions = read_sync_record(store, address), get_end_positions(store)
    try:
        with QualityDatabase(create_plant_engine(address)) as plant, translate_driver_errors(address):
            sent_count = ingest_store(store, plant.engine, on_progress)
    except CancelledError:
        raise
    except StationError as error:
        if str(error) != previous_record.error:
            log.warning("Synchronisation failed: %s", error)
        update = {"error": str(error), "error_message": serialize_message(str(error))}
        write_sync_record(store, previous_record.model_copy(update=update))
        raise
    if previous_record.error:
        log.info("The plant database is reachable again, and is up to date.")
    write_sync_record(store, SyncRecord(database=str(address), last_success=get_utc_now(), sent_to=end_positions))
    return sent_count


def sync_periodically(
    store: Store,
    address: DatabaseAddress,
    interval_s: float,
    on_progress: ProgressCallback,
    on_poll: Callable[[], None] = lambda: None,
) -> Iterator[int | StationError]:
    """Yield each attempt's row count or error, indefinitely.

    `on_poll` is called between attempts, and may raise CancelledError.
    """
    while True:
        try:
            yield sync_store(store, address, on_progress)
        except CancelledError:
            raise
        except StationError as error:
            yield error
        deadline = time.monotonic() + interval_s
        while (remaining_s := deadline - time.monotonic()) > 0:
            on_poll()
            time.sleep(min(remaining_s, POLL_INTERVAL_S))
