"""Shared parts of the time series charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from station.reporting.database import QualityDatabase
from station.reporting.estimation import Rate
from station.reporting.event_queries import query_judge_changes
from station.reporting.filters import TimeStep, UnitFilter
from ui.core.language.messages import translate
from ui.plots.drawn.graph import CartesianChart, EventMarkers, Layer, LineLayer, Marker, MarkerLayer, Patch, PatchLayer
from ui.plots.drawn.scales import LinearScale, TimeScale
from ui.reports.formatting import format_rate_with_interval, format_step_start
from ui.reports.targets import FilterTarget
from ui.widgets.judge_display import format_judge_name


@dataclass(frozen=True)
class TimeAxis:
    """The hours, days, weeks or months of a series. Clicking one restricts the filter to it."""

    step: TimeStep
    starts: Sequence[datetime]

    @property
    def scale(self) -> TimeScale:
        return TimeScale(
            self.starts[0].timestamp(), self.get_bounds(self.starts[-1])[1], dates_only=self.step is not TimeStep.HOUR
        )

    def get_bounds(self, start: datetime) -> tuple[float, float]:
        return start.timestamp(), self.step.get_next_start(start).timestamp()

    def build_target(self, start: datetime) -> FilterTarget:
        stop = self.step.get_next_start(start)
        if self.step is TimeStep.HOUR:
            return FilterTarget({"since": start, "until": stop})
        return FilterTarget({"since": start.date(), "until": stop.date() - timedelta(1)})

    def format_tooltip(self, start: datetime, text: str) -> str:
        return f"{format_step_start(start, self.step)}\n{text}"

    def build_layers(self, values: Sequence[float | None], texts: Sequence[str], colour: str) -> list[Layer]:
        points = [
            (sum(self.get_bounds(start)) / 2, math.nan if y is None else y)
            for start, y in zip(self.starts, values, strict=True)
        ]
        point_markers = [
            Marker(*point, self.format_tooltip(start, text), self.build_target(start))
            for start, point, text in zip(self.starts, points, texts, strict=True)
            if not math.isnan(point[1])
        ]
        return [LineLayer(points, colour), MarkerLayer(point_markers, colour, 3 if len(points) < 40 else 1.8)]


def query_judge_markers(quality: QualityDatabase, unit_filter: UnitFilter) -> EventMarkers:
    changes = (
        (event.time.timestamp(), event.details["version"]) for event in query_judge_changes(quality, unit_filter)
    )
    return EventMarkers(
        [(time, format_judge_name(version) if version else translate("No judge")) for time, version in changes]
    )


def build_percent_scale(minimum: float, maximum: float) -> LinearScale:
    return LinearScale(minimum, maximum, lambda fraction: f"{100 * fraction:.6g}%")


def build_rate_chart(
    time_axis: TimeAxis,
    rates: Sequence[Rate | None],
    colour: str,
    markers: EventMarkers,
    background_layers: Sequence[Layer] = (),
    *,
    is_yield: bool = False,
) -> CartesianChart | None:
    """Return a chart of each step's estimate and interval, or None if no rate is known.

    The y axis is anchored at 0%, or at 100% if `is_yield` is set.
    """
    known_rates = [(start, rate) for start, rate in zip(time_axis.starts, rates, strict=True) if rate]
    if not known_rates:
        return None
    bands = [Patch(*time_axis.get_bounds(start), rate.lower, rate.upper, colour) for start, rate in known_rates]
    error_bounds = sorted(1 - rate.lower if is_yield else rate.upper for _, rate in known_rates)
    # Steps with very few units have wide intervals that would compress the scale, so the widest 10% may be clipped.
    max_error = max(
        error_bounds[len(error_bounds) * 9 // 10],
        *(1 - rate.estimate if is_yield else rate.estimate for _, rate in known_rates),
    )
    axis_range = min(1.05 * max_error, 1) or 0.01
    rate_layers = time_axis.build_layers(
        [rate.estimate if rate else None for rate in rates], list(map(format_rate_with_interval, rates)), colour
    )
    return CartesianChart(
        time_axis.scale,
        build_percent_scale(1 - axis_range, 1) if is_yield else build_percent_scale(0, axis_range),
        [PatchLayer(bands, 0.18), markers, *background_layers, *rate_layers],
    )
