"""Control of ASIO driver loading. PortAudio loads all drivers or none, and loading one can interrupt any stream."""

import json
import os
import sys
from pathlib import Path

from station.audio.card.names import ASIO, DeviceName
from station.common.file_io import get_data_directory, lock_directory, write_durably
from station.common.keys import from_dict, to_dict
from station.domain.device_info import Device

ASIO_VARIABLE = "SD_ENABLE_ASIO"


def is_asio_enabled() -> bool:
    return sys.platform == "win32" and os.environ.get(ASIO_VARIABLE, "1").lower() not in ("0", "false", "no", "off")


def build_environment(*, load_asio: bool) -> dict[str, str]:
    """Return the environment for a process that imports sounddevice, which loads ASIO for any value of the variable."""
    environment = {name: value for name, value in os.environ.items() if name != ASIO_VARIABLE}
    return environment | {ASIO_VARIABLE: "1"} if load_asio else environment


def save_asio_devices(devices: list[Device]) -> None:
    """Cache the ASIO ones among `devices`, for listings that must not load the drivers."""
    asio_devices = [device for device in devices if DeviceName.parse(device.name).host_api == ASIO]
    if asio_devices != load_asio_devices():
        path = _get_cache_path()
        with lock_directory(path.parent):
            write_durably(path, json.dumps([to_dict(device) for device in asio_devices]).encode())


def load_asio_devices() -> list[Device]:
    try:
        return [from_dict(Device, fields) for fields in json.loads(_get_cache_path().read_bytes())]
    except OSError, ValueError, TypeError:  # the next full listing replaces the cache
        return []


def _get_cache_path() -> Path:
    return get_data_directory() / "sound-cards" / "asio.json"
