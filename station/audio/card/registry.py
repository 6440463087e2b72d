"""Stable names for sound cards, whose system names change with the USB port or the ALSA card index.

Calibrations are stored by device name, so a card keeps the name under which it was first seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from station.audio.card.names import ALSA, ALSA_ADDRESS, DeviceName
from station.common.errors import StationError
from station.common.file_io import (
    get_data_directory,
    lock_directory,
    require_supported_format,
    retry_file_operation,
    write_durably,
)

REGISTRY_FORMAT = 1
SYSFS_SOUND_DIRECTORY = Path("/sys/class/sound")


class CardRecord(BaseModel):
    name: str
    serial: str  # empty where the system gives none
    location: str  # the port's sysfs path on Linux; on Windows the system name, which is per port or per serial
    alias: str | None = None  # a name that the card had before it was first recorded


class _RegistryFile(BaseModel):
    format_version: int = REGISTRY_FORMAT
    cards: list[CardRecord] = []


@dataclass(frozen=True)
class _ConnectedCard:
    system_name: str
    serial: str
    location: str
    has_duplicate: bool = False  # sysfs shows an identical card, which PortAudio omits while it is in use


def assign_stable_names(system_names: Sequence[str], requested_names: Sequence[str] = ()) -> list[str]:
    """Return the stable name for each of `system_names`, the connected devices, and record those that are new.

    A name in `requested_names` that no card has goes to the only card of its model, if there is just one.
    """
    cards = [_identify_card(name) for name in system_names if DeviceName.parse(name).can_change]
    if not cards:
        return list(system_names)
    path, stable_names = _get_registry_path(), {}
    with lock_directory(path.parent):
        registry = _read_registry()
        original = registry.model_copy(deep=True)
        for model in dict.fromkeys(map(_get_model, (card.system_name for card in cards))):
            connected = [card for card in cards if _get_model(card.system_name) == model]
            requested = {name for name in requested_names if _get_model(name) == model}
            matches = [_match_record(card, connected, registry.cards) for card in connected]
            records = _select_records(registry.cards, model)
            is_only_card = len(records) == len(connected) == 1 and not connected[0].has_duplicate
            if is_only_card and len(requested) == 1 and records[0].alias is None and records[0].name not in requested:
                (records[0].alias,) = requested
            for card, record in zip(connected, matches, strict=True):
                is_alias_used = record.alias in requested and record.name not in requested
                stable_names[card.system_name] = record.alias if record.alias and is_alias_used else record.name
        if registry != original:
            write_durably(path, registry.model_dump_json(indent=2).encode())
    return [stable_names.get(name, name) for name in system_names]


def resolve_alias(name: str) -> str:
    """Return the stable name of the card that has `name` as its alias, or else `name`."""
    if not DeviceName.parse(name).can_change:
        return name
    return next((record.name for record in _read_registry().cards if record.alias == name), name)


def _match_record(card: _ConnectedCard, connected: list[_ConnectedCard], registry: list[CardRecord]) -> CardRecord:
    """Return the record of `card`, which is appended to `registry` if it is new."""
    records = _select_records(registry, _get_model(card.system_name))
    candidates = [record for record in records if record.serial == card.serial]
    # If two cards have the same serial, or none, only their ports distinguish them.
    is_unique = (
        len(candidates) == sum(other.serial == card.serial for other in connected) == 1 and not card.has_duplicate
    )
    for record in candidates:
        if is_unique or record.location == card.location:
            record.location = card.location
            return record
    used_names = {name for record in records for name in (record.name, record.alias)}
    name, parsed_name = card.system_name, DeviceName.parse(card.system_name)
    ordinals = count(2)
    while name in used_names:
        name = f"{parsed_name.text} #{next(ordinals)} [{parsed_name.host_api}]"
    registry.append(CardRecord(name=name, serial=card.serial, location=card.location))
    return registry[-1]


def _identify_card(system_name: str) -> _ConnectedCard:
    name = DeviceName.parse(system_name)
    addresses = ALSA_ADDRESS.findall(name.text) if name.host_api == ALSA else []
    directories = [SYSFS_SOUND_DIRECTORY / f"card{index}" / "device" for index, _ in addresses]
    if not directories or not all(directory.exists() for directory in directories):
        return _ConnectedCard(system_name, "", system_name)
    all_ids = [_read_hardware_id(directory) for directory in SYSFS_SOUND_DIRECTORY.glob("card*/device")]
    ids = [_read_hardware_id(directory) for directory in directories]
    return _ConnectedCard(
        system_name,
        serial=" ".join(serial for _, serial in ids).strip(),
        location=" ".join(str(directory.resolve()) for directory in directories),
        has_duplicate=any(all_ids.count(hardware_id) > 1 for hardware_id in ids),
    )


def _read_hardware_id(device_directory: Path) -> tuple[str, str]:
    """Return the modalias and the serial. A USB card's directory is an interface, whose parent has the serial."""
    paths = device_directory / "modalias", device_directory.resolve().parent / "serial"
    modalias, serial = (path.read_text("utf-8", errors="replace").strip() if path.is_file() else "" for path in paths)
    return modalias, serial


def _get_model(name: str) -> str:
    return DeviceName.parse(name).model


def _select_records(records: list[CardRecord], model: str) -> list[CardRecord]:
    return [record for record in records if _get_model(record.name) == model]


def _get_registry_path() -> Path:
    return get_data_directory() / "sound-cards" / "names.json"


def _read_registry() -> _RegistryFile:
    path = _get_registry_path()
    try:
        registry = _RegistryFile.model_validate_json(retry_file_operation(path.read_bytes))
    except FileNotFoundError:
        return _RegistryFile()
    except (OSError, ValidationError) as error:
        raise StationError(
            t"Cannot read {path}, which records the sound cards' names. Delete it, then check each card's calibration."
        ) from error
    require_supported_format(registry.format_version, REGISTRY_FORMAT, path)
    return registry
