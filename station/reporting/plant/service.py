"""Background synchronisation while the window or `serve` runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from station.common.background_job import run_in_subprocess
from station.common.errors import CancelledError, StationError
from station.common.parallel import ProgressCallback
from station.reporting.plant.passwords import read_password_file
from station.reporting.plant.settings import read_plant_settings, resolve_address
from station.store.store import Store

SETTINGS_POLL_INTERVAL_S = 2.0
RETRY_DELAY_S = 30.0

log = logging.getLogger(__name__)


@contextmanager
def run_sync_service(store: Store) -> Iterator[None]:
    """Synchronise in a low-priority subprocess whenever a plant database is configured. Never raises."""
    stop_event = threading.Event()
    supervisor = threading.Thread(target=_supervise_sync, args=(store.root, stop_event), name="plant", daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stop_event.set()
        supervisor.join()


def _supervise_sync(root: Path, stop_event: threading.Event) -> None:
    last_error = None
    while not stop_event.is_set():
        delay_s = SETTINGS_POLL_INTERVAL_S
        try:
            if read_plant_settings(root).url:
                run_in_subprocess(partial(_run_sync_loop, root), lambda _: None, stop_event)
        except CancelledError:
            pass
        except Exception as error:  # no error may stop testing or this thread
            if str(error) != last_error:
                log.warning("Results are not being sent to the plant database: %s", error)
            last_error, delay_s = str(error), RETRY_DELAY_S
        stop_event.wait(delay_s)


def _run_sync_loop(root: Path, on_progress: ProgressCallback) -> None:
    """Synchronise periodically until the settings or the password change."""
    from station.common.log import start_logging
    from station.reporting.plant.sync import sync_periodically

    start_logging(root)
    settings, address = read_plant_settings(root), resolve_address(root)
    revision = read_password_file().revision

    def check_cancelled(*_: object) -> None:
        on_progress(0, 1)  # raises CancelledError at shutdown
        if read_plant_settings(root) != settings or read_password_file().revision != revision:
            raise CancelledError("The plant database settings have changed.")

    with Store(root) as store:
        for outcome in sync_periodically(store, address, settings.every_s, check_cancelled, check_cancelled):
            if isinstance(outcome, StationError) and address.password is None and resolve_address(root) != address:
                return  # the keyring has been unlocked since the start
