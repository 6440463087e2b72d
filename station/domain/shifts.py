"""The definition of a shift in local time, shared by the operator's card, the shift check and quality reports."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from station.common.errors import StationError
from station.common.section import Section
from station.common.settings import read_section

SECTION = "quality"
MAX_SHIFT_NAME_LENGTH = 50


def _validate_time(value: time) -> time:
    if value.tzinfo or value.minute % 5 or value.second or value.microsecond:
        raise ValueError('give a local time that is a multiple of five minutes, such as "06:00" or "21:45"')
    return value


class Shift(Section):
    """A daily period, which may cross midnight. If `end` equals `start`, it lasts 24 hours."""

    name: str = Field(min_length=1, max_length=MAX_SHIFT_NAME_LENGTH)
    start: Annotated[time, AfterValidator(_validate_time)]
    end: Annotated[time, AfterValidator(_validate_time)]

    def is_active(self, moment: datetime) -> bool:
        return find_last_boundary([self.start], moment) >= find_last_boundary([self.end], moment)

    def get_production_date(self, moment: datetime) -> date:
        """Return the date on which the shift started if it is active at `moment`, and else the date of `moment`."""
        return (find_last_boundary([self.start], moment) if self.is_active(moment) else moment).date()


class QualitySettings(Section):
    shifts: tuple[Shift, ...] = (
        Shift(name="early", start=time(6), end=time(14)),
        Shift(name="late", start=time(14), end=time(22)),
        Shift(name="night", start=time(22), end=time(6)),
    )

    @model_validator(mode="after")
    def _validate_unique_names(self) -> Self:
        if len({shift.name.casefold() for shift in self.shifts}) < len(self.shifts):
            raise ValueError("two shifts have the same name")
        return self


def read_shifts(root: Path) -> list[Shift]:
    return list(read_section(root, SECTION, QualitySettings).shifts)


def find_last_boundary(clock_times: Iterable[time], moment: datetime) -> datetime:
    """Return the latest occurrence of any of `clock_times` at or before `moment`, as a naive local time."""
    local = moment.astimezone().replace(tzinfo=None)
    return max(
        datetime.combine(local.date() - timedelta(clock_time > local.time()), clock_time) for clock_time in clock_times
    )


def find_shift_start(shifts: Sequence[Shift], moment: datetime) -> datetime:
    """Return the start of the shift that is active at `moment`, or of the later one where two overlap.

    Between shifts, return the end of the previous one. If `shifts` is empty, return midnight.
    """
    starts = [shift.start for shift in shifts if shift.is_active(moment)]
    return find_last_boundary(starts or [shift.end for shift in shifts] or [time()], moment).astimezone()


def read_yield_start(root: Path, moment: datetime, reset_time: str) -> datetime:
    """Return the start of the operator's yield: the shift's start, or `reset_time` (ISO 8601) if it is in the shift."""
    start = find_shift_start((), moment)
    with suppress(StationError):  # an invalid settings file must not hide the yield; diagnostics report it
        start = find_shift_start(read_shifts(root), moment)
    with suppress(ValueError, TypeError):  # `reset_time` is empty or corrupt
        if start < (reset := datetime.fromisoformat(reset_time)) <= moment:
            return reset
    return start
