"""The protocol between the station and the audio process: a JSON header line, then a payload of float32 samples."""

import json
from typing import IO, Any

import numpy as np

from station.domain.take import Samples

AudioMessage = tuple[dict[str, Any], Samples]


def send_message(pipe: IO[bytes], samples: Samples | None = None, **fields: object) -> None:
    payload = b"" if samples is None else samples.astype(np.float32, copy=False).tobytes()
    pipe.write(json.dumps({**fields, "bytes": len(payload)}).encode() + b"\n" + payload)
    pipe.flush()


def receive_message(pipe: IO[bytes]) -> AudioMessage | None:
    """Return the next message, or None if the other end has closed the pipe."""
    line = pipe.readline()
    if not line.endswith(b"\n"):
        return None
    fields = json.loads(line)
    payload = pipe.read(fields["bytes"])
    return (fields, np.frombuffer(payload, np.float32)) if len(payload) == fields["bytes"] else None
