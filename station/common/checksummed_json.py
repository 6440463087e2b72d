"""JSON objects with a CRC-32 checksum, which detects corruption that leaves the JSON valid."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

CHECKSUM_KEY = "crc32"


def compute_checksum(values: Mapping[str, Any]) -> int:
    return zlib.crc32(json.dumps(values, sort_keys=True).encode())


def dump_checksummed(model: BaseModel) -> bytes:
    values = json.loads(model.model_dump_json(by_alias=True))
    return json.dumps(values | {CHECKSUM_KEY: compute_checksum(values)}, ensure_ascii=False, indent=1).encode()


def load_checksummed(content: bytes) -> dict[str, Any]:
    """Return the object without its checksum, or raise ValueError if it is corrupt. The earliest files have none."""
    try:
        values = json.loads(content)
    except RecursionError as error:
        raise ValueError("JSON is nested too deeply") from error
    if not isinstance(values, dict) or (
        CHECKSUM_KEY in values and values.pop(CHECKSUM_KEY) != compute_checksum(values)
    ):
        raise ValueError("checksum mismatch")
    return values
