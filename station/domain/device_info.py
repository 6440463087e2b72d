"""The description of an audio device that can play and record."""

from dataclasses import dataclass, field

from station.common.keys import key


@dataclass(frozen=True)
class Device:
    name: str = field(metadata=key("name"))  # complete and exact, with the host API: "Fireface UCX [ASIO]"
    inputs: int = field(metadata=key("inputs"))
    outputs: int = field(metadata=key("outputs"))
    rate_hz: int = field(metadata=key("rate_hz"))  # the default sample rate
