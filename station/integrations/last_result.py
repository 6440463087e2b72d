"""The outcome of a unit's most recent test request, which is an error unless that request stored a result."""

import logging
from datetime import datetime

from station.common.errors import StationError
from station.domain.serials import clean_serial, fold_serial
from station.sequencer.controller_state import RequestFailure
from station.sequencer.faults import FaultCode
from station.store.record import StoredTake
from station.store.store import Store
from station.store.superseded import find_latest_result, find_superseding_event, supersede_result

log = logging.getLogger(__name__)


def record_failure(
    store: Store, failure: RequestFailure, *, simulated: bool, failed_at: datetime | None = None
) -> bool:
    """Supersede the unit's stored result with `failure`. Return False if the store could not record that.

    A caller that runs late passes `failed_at`, so that a result stored since then stays valid.
    """
    try:
        take = find_latest_result(store, clean_serial(failure.serial), simulated=simulated)
        if take and (failed_at is None or take.time <= failed_at):
            supersede_result(store, take, error=failure.fault.code, message=failure.message)
    except StationError as error:
        log.info("The failed test of serial %r was not recorded: %s", failure.serial, error)
        return False
    return True


def find_last_outcome(
    store: Store, outcome: StoredTake | RequestFailure | None, serial: str | None, *, simulated: bool
) -> StoredTake | RequestFailure | None:
    """Return `outcome`, which is the station's latest, or the stored outcome of `serial` if that is another unit."""
    if serial is not None and (outcome is None or fold_serial(outcome.serial) != fold_serial(serial)):
        outcome = find_latest_result(store, serial, simulated=simulated)
    if not isinstance(outcome, StoredTake) or (event := find_superseding_event(store, outcome)) is None:
        return outcome
    if "error" in event.details:
        return RequestFailure(outcome.serial, FaultCode[event.details["error"].upper()], event.details["message"])
    return RequestFailure(
        outcome.serial, FaultCode.ABORTED, "The last test of this unit ended without a verdict. Test it again."
    )
