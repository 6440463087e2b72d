"""Delivery of MES results on a dedicated thread, so that an unresponsive network share blocks nothing else."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import batched

from calibration.message import Message
from station.common.errors import StationError
from station.integrations.locks import lock_integration
from station.integrations.mes_drop_directory import DropDirectoryWriter
from station.integrations.mes_outbox import FULL_LOOKBACK, SHORT_LOOKBACK, Outbox
from station.integrations.settings import MesSettings
from station.integrations.status import DISABLED_STATUS, IntegrationHealth, IntegrationStatus
from station.store.store import Store

POLL_INTERVAL_S = 0.5
RETRY_INTERVAL_S = 2
FULL_SCAN_INTERVAL_S = 600
BATCH_SIZE = 50
DIRECTORY_TIMEOUT_S = 5  # for a drop directory that does not respond
log = logging.getLogger(__name__)


class DeliveryWorker:
    """Polls the store and the settings, so changes by any process take effect."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._status = DISABLED_STATUS
        self._last_full_scan_time = -float("inf")
        self._busy_since: float | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run_loop, name="mes", daemon=True)

    @property
    def status(self) -> IntegrationStatus:
        if self._is_stalled:
            return IntegrationStatus(IntegrationHealth.ERROR, "The directory is not responding. Results are queued.")
        return self._status

    def start(self) -> None:
        try:
            if MesSettings.from_store(self._store.root).enabled:
                Outbox(self._store).ensure_initialised()  # the outbox must exist before the first unit
        except StationError as error:
            self._status = IntegrationStatus(IntegrationHealth.ERROR, str(error))
        self._thread.start()

    def close(self, *, drain: bool = False) -> None:
        """Stop after one more delivery cycle. With `drain`, wait for as long as delivery makes progress."""
        self._closing.set()
        deadline = time.monotonic() + DIRECTORY_TIMEOUT_S
        while self._thread.is_alive() and not self._is_stalled and (drain or time.monotonic() < deadline):
            self._thread.join(0.05)

    @property
    def _is_stalled(self) -> bool:
        busy_since = self._busy_since
        return busy_since is not None and time.monotonic() - busy_since > DIRECTORY_TIMEOUT_S

    def _run_loop(self) -> None:
        while True:
            is_final_cycle = self._closing.is_set()
            self._busy_since = time.monotonic()
            try:
                status = self._run_delivery_cycle()
            except Exception as error:
                status = IntegrationStatus(IntegrationHealth.ERROR, str(error))
                if not isinstance(error, StationError) and status != self._status:
                    log.exception("The MES integration failed")
            if status.text != self._status.text:
                log.info("MES integration: %s", status.text)
            self._status, self._busy_since = status, None
            if is_final_cycle:
                return
            self._closing.wait(RETRY_INTERVAL_S if status.health is IntegrationHealth.ERROR else POLL_INTERVAL_S)

    def _run_delivery_cycle(self) -> IntegrationStatus:
        settings = MesSettings.from_store(self._store.root)
        if not settings.enabled:
            return DISABLED_STATUS
        writer = DropDirectoryWriter(self._store, settings)
        with lock_integration(self._store.root, settings, timeout_s=DIRECTORY_TIMEOUT_S / 2) as is_locked:
            if not is_locked:
                return IntegrationStatus(
                    IntegrationHealth.WORKING, "Another Buzzline process is delivering this store's results."
                )
            try:
                self._deliver_pending(writer)
            except StationError as error:
                return IntegrationStatus(
                    IntegrationHealth.ERROR, str(error), pending_count=writer.outbox.count_pending()
                )
        return IntegrationStatus(IntegrationHealth.WORKING, Message(t"Results go to {writer.directory}."))

    def _deliver_pending(self, writer: DropDirectoryWriter) -> None:
        writer.outbox.ensure_initialised()  # before an unresponsive directory can delay it
        writer.require_directory()
        writer.recover_staged_files()
        is_full_scan = time.monotonic() - self._last_full_scan_time > FULL_SCAN_INTERVAL_S
        pending_takes = writer.outbox.list_pending(FULL_LOOKBACK if is_full_scan else SHORT_LOOKBACK)
        for batch in batched(pending_takes.items(), BATCH_SIZE, strict=False):
            writer.deliver_takes(dict(batch))
            self._busy_since = time.monotonic()
        self._last_full_scan_time = time.monotonic() if is_full_scan else self._last_full_scan_time


@contextmanager
def deliver_in_background(store: Store, on_warning: Callable[[str], object]) -> Iterator[None]:
    """Deliver results while the context is open. `on_warning` receives the reason if any remain queued."""
    worker = DeliveryWorker(store)
    worker.start()
    try:
        yield
    finally:
        worker.close(drain=True)
        if (status := worker.status).health is IntegrationHealth.ERROR:
            on_warning(Message(t"The MES results are queued for later delivery. {status.text:t}"))
