"""Conversion of a background job's exception into an error that can be shown to users."""

import logging

from calibration.errors import CalibrationError
from station.common.errors import CancelledError, StationError

log = logging.getLogger(__name__)


def convert_job_error(error: Exception) -> StationError:
    """Log `error` unless it is a cancellation, and return it as a StationError."""
    if not isinstance(error, StationError | CalibrationError):
        log.error("A background job failed", exc_info=error)
        return StationError(t"Internal error ({error!r}). Try again, and report it to an engineer if it recurs.")
    if not isinstance(error, CancelledError):
        log.warning("%s", error)
    return error if isinstance(error, StationError) else StationError(str(error))
