"""Explicit external keys for dataclass fields, so that renaming a field changes no file, column or JSON output."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any


def key(external_name: str) -> dict[str, str]:
    """Return field metadata that sets the external key: `start_hz: float = field(metadata=key("start_hz"))`."""
    return {"key": external_name}


def get_field_names(cls: type) -> dict[str, str]:
    """Return the field names of dataclass `cls` by external key, in field order; TypeError if a field has no key."""
    return _read_field_names(cls)  # typeshed's `cache` rejects a type[T] argument, so callers get this signature


@cache
def _read_field_names(cls: type) -> dict[str, str]:
    if missing := [field.name for field in fields(cls) if "key" not in field.metadata]:
        raise TypeError(f"{cls.__name__} has fields with no external key: {missing}. Add metadata=key(...) to each.")
    return {field.metadata["key"]: field.name for field in fields(cls)}


def to_dict(instance: object) -> dict[str, Any]:
    """Return the fields of a dataclass by external key, converting dataclasses inside lists, tuples and dicts too."""
    cls: type = type(instance)
    return {external: _convert_value(getattr(instance, name)) for external, name in get_field_names(cls).items()}


def from_dict[T](cls: type[T], mapping: Mapping[str, Any]) -> T:
    """Build dataclass `cls` from values by external key. Not recursive; TypeError for an unknown or a missing key."""
    names = get_field_names(cls)
    values = {**mapping}  # unpacking raises TypeError if `mapping` is not one
    if unknown := values.keys() - names.keys():
        raise TypeError(f"unknown keys {sorted(unknown)}; expected {list(names)}")
    return cls(**{names[external]: value for external, value in values.items()})


def _convert_value(value: Any) -> Any:
    if is_dataclass(value):
        return to_dict(value)
    if isinstance(value, dict):
        return {name: _convert_value(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_convert_value, value))
    return value
