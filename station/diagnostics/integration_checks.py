"""Diagnostics of the station's connections to the PLC, TCP clients, the MES and the plant database."""

from collections.abc import Iterator

from calibration.message import Message
from station.common.errors import StationError
from station.diagnostics.result import DiagnosticResult, report_fault, report_ok, report_warning
from station.integrations import administration
from station.integrations.status import DISABLED_STATUS
from station.reporting.plant.settings import resolve_address
from station.reporting.plant.state import get_sync_state
from station.store.store import Store


def check_integrations(store: Store) -> Iterator[DiagnosticResult]:
    statuses = [status for status in administration.check_integrations(store) if status.text != DISABLED_STATUS.text]
    if not statuses:
        yield report_ok("The PLC, TCP and MES integrations are disabled.")
    for status in statuses:
        yield (report_ok if status.ok else report_fault)(Message(t"{status.name}: {status.text:t}"))


def check_plant_database(store: Store) -> Iterator[DiagnosticResult]:
    if (state := get_sync_state(store)) is None:
        return
    from station.reporting.plant.connection import check_database

    try:
        check_database(resolve_address(store.root))
    except StationError as error:
        yield report_fault(str(error))
    else:
        yield report_warning(state.error) if state.error else report_ok(Message(t"{state.database} is reachable."))
    if state.pending_count:
        yield report_ok(Message(t"Rows queued for the plant database: {state.pending_count}"))
