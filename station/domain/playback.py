"""The recipe schema of the playback path: what plays the stimulus while the station records."""

from typing import Literal, Self

from pydantic import Field, model_validator

from calibration.message import Message
from station.common.section import Section

DEFAULT_TIMEOUT_S = 10
MAX_TIMEOUT_S = 120
MISSING_DEVICE_TEXT = Message(t"{'device'} is missing: give the name of the output device")


class Playback(Section):
    # station: the measurement card's output; external: the unit plays an exported file; device: a second output device
    mode: Literal["station", "external", "device"] = "station"
    device: str | None = Field(default=None, min_length=1, max_length=200)
    timeout_s: float = Field(default=DEFAULT_TIMEOUT_S, gt=0, le=MAX_TIMEOUT_S)  # for the sequence to start

    @property
    def is_asynchronous(self) -> bool:
        """Whether the player has its own clock, an unknown delay, and levels in dB FS."""
        return self.mode != "station"

    @model_validator(mode="after")
    def _check_device(self) -> Self:
        if self.mode == "device" and self.device is None:
            raise ValueError(MISSING_DEVICE_TEXT)
        if self.mode != "device" and self.device is not None:
            raise ValueError(Message(t"{'device'} needs {'mode = "device"'}: change the mode, or remove the device"))
        return self
