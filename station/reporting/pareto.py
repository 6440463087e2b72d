"""Pareto analysis of failures and invalid takes, and the directions of noise sources."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from station.common.keys import key
from station.common.station_name import get_login_name
from station.reporting.database import QualityDatabase
from station.reporting.event_queries import query_events_by_kind
from station.reporting.filters import TimeStep, UnitFilter
from station.reporting.tallies import TallySum, TimeSeries, sum_tallies, sum_tallies_by, sum_tallies_over_time
from station.reporting.topics import Topic
from station.store.audit_log import BEARING_NAMED
from station.store.journal import Event
from station.store.store import Store

BEARING_TOLERANCE_DEG = 10


@dataclass(frozen=True)
class ParetoItem:
    name: str = field(metadata=key("name"))
    count: int = field(metadata=key("count"))  # units for reasons and defects, and takes for retests and noises
    lost_time_s: float = field(metadata=key("seconds"))  # time lost to retests
    # of the total lost time if there is any, otherwise of the total count
    fraction: float = field(metadata=key("share"))
    cumulative_fraction: float = field(metadata=key("cumulative"))


@dataclass(frozen=True)
class NoiseSource:
    station: str = field(metadata=key("station"))
    azimuth_deg: float = field(metadata=key("azimuth_deg"))  # the centre of a sector
    noise: str = field(metadata=key("noise"))
    count: int = field(metadata=key("count"))
    lost_time_s: float = field(metadata=key("seconds"))
    # the nearest named bearing, if one is within BEARING_TOLERANCE_DEG
    bearing_name: str | None = field(metadata=key("place"))


def query_pareto(quality: QualityDatabase, unit_filter: UnitFilter, topic: Topic) -> list[ParetoItem]:
    """Return the items of `topic` (REASON, DEFECT, RETEST or NOISE), in descending order of lost time, then count."""
    sums = sorted(sum_tallies(quality, unit_filter, topic), key=lambda entry: (-entry.total, -entry.number, entry.name))
    sizes = [entry.total or entry.number for entry in sums]
    total_size = sum(sizes)
    return [
        ParetoItem(entry.name[0], entry.number, entry.total, size / total_size, cumulative_size / total_size)
        for entry, size, cumulative_size in zip(sums, sizes, accumulate(sizes), strict=True)
    ]


def query_pareto_series(
    quality: QualityDatabase, unit_filter: UnitFilter, topic: Topic, step: TimeStep | None = None
) -> TimeSeries[Counter[str]]:
    series = sum_tallies_over_time(quality, unit_filter, topic, step)
    return TimeSeries(series.step, [(start, _count_by_name(sums)) for start, sums in series.points])


def set_bearing_name(store: Store, station: str, name: str, azimuth_deg: float | None) -> None:
    """Name a direction relative to the array of `station`. An `azimuth_deg` of None deletes the name."""
    user_name = store.access.resolve_user_name(None) or get_login_name()
    store.events.add_events([Event(BEARING_NAMED, name, {"azimuth_deg": azimuth_deg}, user_name, station=station)])


def query_named_bearings(quality: QualityDatabase) -> dict[str, dict[str, float]]:
    """Return {station: {name: azimuth in degrees}}. Names are per station, because each has its own array."""
    bearings: dict[str, dict[str, float]] = {}
    for event in query_events_by_kind(quality, BEARING_NAMED):
        station_bearings = bearings.setdefault(event.station, {})
        station_bearings.pop(event.subject, None)
        if event.details.get("azimuth_deg") is not None:
            station_bearings[event.subject] = event.details["azimuth_deg"]
    return bearings


def query_noise_sources(quality: QualityDatabase, unit_filter: UnitFilter) -> list[NoiseSource]:
    """Return the noise sources in descending order of lost time."""
    bearings = query_named_bearings(quality)
    sources = [
        NoiseSource(
            station, azimuth_deg, noise, count, lost_time_s, find_bearing_name(bearings.get(station, {}), azimuth_deg)
        )
        for station, sums in sum_tallies_by(quality, unit_filter, Topic.BEARING, "station").items()
        for (azimuth_deg, noise), count, lost_time_s, _ in sums
    ]
    return sorted(sources, key=lambda source: -source.lost_time_s)


def find_bearing_name(bearings: dict[str, float], azimuth_deg: float) -> str | None:
    candidates = [
        (abs(named_deg - azimuth_deg), name)
        for name, named_deg in bearings.items()
        if abs(named_deg - azimuth_deg) <= BEARING_TOLERANCE_DEG
    ]
    return min(candidates)[1] if candidates else None


def _count_by_name(sums: Iterable[TallySum]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for entry in sums:
        counts[entry.name[0]] += entry.number
    return counts
