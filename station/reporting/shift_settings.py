"""Editing the plant's shifts, and selecting one by name."""

from collections.abc import Iterable, Sequence
from datetime import time
from pathlib import Path

from pydantic import ValidationError

from calibration.message import join_messages
from station.common.errors import StationError
from station.domain.shifts import SECTION, QualitySettings, Shift, read_shifts
from station.store.store import Store


def validate_shifts(entries: Iterable[tuple[str, time, time]]) -> list[Shift]:
    """Return the shifts for user-entered (name, start, end) tuples. Raise StationError if they are invalid."""
    try:
        shifts = tuple(Shift(name=name, start=start, end=end) for name, start, end in entries)
        return list(QualitySettings(shifts=shifts).shifts)
    except ValidationError as error:
        if error.errors()[0]["loc"] in (("start",), ("end",)):
            raise StationError("Shift times must be multiples of five minutes, such as 06:00 or 21:45.") from error
        raise StationError("Each shift needs a unique name.") from error


def save_shifts(store: Store, shifts: Sequence[Shift], user_name: str | None = None) -> None:
    store.save_settings(SECTION, QualitySettings(shifts=tuple(shifts)), user_name, allow_qa=True)


def find_shift(root: Path, name: str) -> Shift:
    shifts = {shift.name.casefold(): shift for shift in read_shifts(root)}
    if name.casefold() not in shifts:
        names = join_messages(", ", (shift.name for shift in shifts.values()))
        raise StationError(t"There is no shift '{name}'. The shifts are: {names:t}.")
    return shifts[name.casefold()]
