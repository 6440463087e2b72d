"""The navigation targets of clicks on charts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.listing import TestRow
from ui.core.language.messages import translate


@dataclass(frozen=True)
class UnitListTarget:
    """The list of units behind a statistic."""

    title: str
    query: Callable[[QualityDatabase, UnitFilter], list[TestRow]]


@dataclass(frozen=True)
class UnitTarget:
    serial: str
    take_id: str | None = None  # the take to select initially

    @property
    def title(self) -> str:
        return translate("History of {serial}").format(serial=self.serial)


@dataclass(frozen=True)
class FilterTarget:
    """New values for some of the filter's fields."""

    values: Mapping[str, Any]
