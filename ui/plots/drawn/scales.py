"""Axis scales: a range, and labelled ticks at round values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

Tick = tuple[float, str]

HOUR_STEPS = (1 / 60, 1 / 12, 1 / 4, 1 / 2, 1, 2, 3, 6, 12, 24, 48, 96, 168, 336, 720, 2160, 4320, 8760)


def round_up_step(min_step: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that is at least `min_step`."""
    decade = 10.0 ** math.floor(math.log10(min_step))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= min_step)


def format_frequency(hz: float) -> str:
    return f"{hz / 1000:.3g}k" if round(hz) >= 1000 else f"{hz:.3g}"


def format_compact_number(value: float, digit_count: int) -> str:
    """Return `value` with `digit_count` significant digits, and k or M in place of an exponent."""
    value = float(f"{value:.{digit_count}g}")
    factor, prefix = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k") if abs(value) >= 1e4 else (1, "")
    return f"{value / factor:zg}{prefix}"


def list_log_ticks(minimum: float, maximum: float, multiples: Sequence[int]) -> list[float]:
    """Return the log10 of each multiple of a power of ten from `minimum` to `maximum`, which are also log10."""
    ticks = (
        decade + math.log10(multiple)
        for decade in range(math.floor(minimum), math.floor(maximum) + 1)
        for multiple in multiples
    )
    return [tick for tick in ticks if minimum - 1e-6 <= tick <= maximum + 1e-6]


def format_exact_frequency(hz: float) -> str:
    return f"{hz:.{int(hz < 100)}f} Hz"


def list_frequency_ticks(minimum: float, maximum: float, multiples: Sequence[int]) -> list[float]:
    """Return `list_log_ticks`, or evenly spaced frequencies where a zoom leaves fewer than three of those."""
    if len(ticks := list_log_ticks(minimum, maximum, multiples)) > 2 or maximum - minimum > 0.7:
        return ticks
    min_step_hz = 10**maximum / 100  # a label has three digits
    return [math.log10(hz) for hz, _ in LinearScale(10**minimum, 10**maximum, min_step=min_step_hz).list_ticks(5)]


@dataclass(frozen=True)
class LinearScale:
    minimum: float
    maximum: float
    format_tick: Callable[[float], str] = "{:.6g}".format
    min_step: float = 0

    @classmethod
    def from_values(cls, values: Sequence[float]) -> Self:
        minimum, maximum = min(values), max(values)
        margin = 0.08 * (maximum - minimum) or 0.01 * abs(maximum) or 1
        return cls(minimum - margin, maximum + margin)

    def list_ticks(self, max_count: int) -> list[Tick]:
        step = round_up_step(max((self.maximum - self.minimum) / max(max_count, 2), self.min_step))
        steps = range(math.ceil(self.minimum / step - 1e-9), math.floor(self.maximum / step + 1e-9) + 1)
        return [(count * step, self.format_tick(count * step)) for count in steps]

    def format_value(self, value: float) -> str:
        step = max(10.0 ** math.floor(math.log10((self.maximum - self.minimum) / 100)), self.min_step)
        return self.format_tick(round(value / step) * step)


@dataclass(frozen=True)
class TimeScale:
    """Unix timestamps in seconds, labelled in local time."""

    minimum: float
    maximum: float
    dates_only: bool = False  # centre each date on its day, and label no hours

    def list_ticks(self, max_count: int) -> list[Tick]:
        min_step = max((self.maximum - self.minimum) / 3600 / max(max_count, 2), 24 * self.dates_only)
        hours = next((step for step in HOUR_STEPS if step >= min_step), math.ceil(min_step / 8760) * 8760)
        # Naive datetimes step in wall-clock time, so ticks stay at midnight across daylight saving transitions.
        time = datetime.fromtimestamp(self.minimum).replace(hour=0, minute=0, second=0, microsecond=0)
        ticks = []
        while (position := time.timestamp() + self.dates_only * 12 * 3600) <= self.maximum:
            if position >= self.minimum:
                date_format = "%m-%d" if hours < 720 else "%Y-%m-%d"
                ticks.append((position, time.strftime("%H:%M" if time.hour or time.minute else date_format)))
            time += timedelta(hours=hours)
        return ticks

    def format_value(self, value: float) -> str:
        return f"{datetime.fromtimestamp(value):{'%Y-%m-%d' if self.dates_only else '%Y-%m-%d %H:%M'}}"


@dataclass(frozen=True)
class CategoryScale:
    """Equally spaced, named points."""

    names: Sequence[str]
    minimum: float
    maximum: float

    @classmethod
    def from_names(cls, names: Sequence[str]) -> Self:
        return cls(names, -0.5, len(names) - 0.5)

    def list_ticks(self, max_count: int) -> list[Tick]:
        positions = range(len(self.names))[math.ceil(self.minimum) : math.floor(self.maximum) + 1]
        step = max(1, math.ceil(len(positions) / max(max_count // 2, 2)))
        return [(position, self.names[position]) for position in positions[step // 2 :: step]]

    def format_value(self, value: float) -> str:
        return self.names[min(max(round(value), 0), len(self.names) - 1)]


@dataclass(frozen=True)
class FrequencyScale:
    """Values are log10(frequency in Hz)."""

    minimum: float
    maximum: float

    def list_ticks(self, max_count: int) -> list[Tick]:
        multiples = (1, 2, 5) if max_count >= 2 * (self.maximum - self.minimum) else (1,)
        ticks = list_frequency_ticks(self.minimum, self.maximum, multiples)
        return [(tick, format_frequency(10**tick)) for tick in ticks]

    def format_value(self, value: float) -> str:
        return format_exact_frequency(10**value)


type Scale = LinearScale | TimeScale | CategoryScale | FrequencyScale
