"""Edits of a mask's limit line, which is a list of [frequency in Hz, limit] points in ascending frequency."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from station.analysis.measurement import Measurement, interpolate_curve
from station.analysis.result import Curve
from station.common.errors import StationError
from station.domain.check_limits import Mask

MIN_FREQUENCY_RATIO = 1.002  # between adjacent points

type PointList = list[list[float]]


def offset_points(points: Sequence[Sequence[float]], offset: float, decimals: int = 2) -> PointList:
    return [[hz, round(limit + offset, decimals)] for hz, limit in points]


def constrain_point(points: PointList, index: int, hz: float, limit: float) -> list[float]:
    """Return the new value of `points[index]`. It keeps its frequency if `hz` would reach an adjacent point."""
    is_above_previous = index == 0 or hz > points[index - 1][0] * MIN_FREQUENCY_RATIO
    is_below_next = index == len(points) - 1 or hz < points[index + 1][0] / MIN_FREQUENCY_RATIO
    return [hz if is_above_previous and is_below_next else points[index][0], limit]


def add_point(points: PointList, hz: float, limit: float, span_hz: tuple[float, float]) -> PointList:
    """Return `points` with a point at `hz`. An empty line becomes a constant limit over `span_hz`."""
    added_hz = {hz} if points else {hz, *span_hz}
    return sorted([*(point for point in points if point[0] != hz), *([point_hz, limit] for point_hz in added_hz)])


def remove_point(points: PointList, index: int) -> PointList:
    """Return `points` without `points[index]`, or an empty line if fewer than two points would remain."""
    return points[:index] + points[index + 1 :] if len(points) > 2 else []


def select_side(lines: Mapping[str, PointList], curve: Curve | None, hz: float, limit: float, offset: float) -> str:
    """Return "upper" or "lower" for a new point: its side of `curve` minus `offset`, or else the nearest line."""
    frequencies = np.array([hz])
    if curve is not None:
        return "upper" if limit + offset >= interpolate_curve(curve, frequencies)[0] else "lower"
    columns = {side: np.array(points).T for side, points in lines.items() if points}
    distances = {
        side: abs(interpolate_curve(Curve(x, y, ""), frequencies)[0] - limit) for side, (x, y) in columns.items()
    }
    return min(distances, key=distances.__getitem__, default="upper")


def convert_mask(mask: Mask, measurement: Measurement | None, *, floating: bool) -> dict[str, PointList]:
    """Return both lines, converted from absolute to floating limits or back, at the level of `measurement`."""
    level_db = float(np.mean([limit for _, limit in (*mask.upper, *mask.lower)])) if floating else 0
    with suppress(StationError):  # the mask extends beyond the sweep
        level_db = measurement.compute_mean_level_db(mask.span_hz) if measurement else level_db
    offset_db = -level_db if floating else level_db
    return {"upper": offset_points(mask.upper, offset_db), "lower": offset_points(mask.lower, offset_db)}
