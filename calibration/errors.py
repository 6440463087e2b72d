"""The exception type of the calibration package."""

from calibration.message import MessageError


class CalibrationError(MessageError):
    """A calibration is invalid or cannot be made.

    The message gives the likely cause and the fix, and is shown to users verbatim.
    """
