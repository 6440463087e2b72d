import math
import time
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ui.core import theme
from ui.plots.drawn.bars import Bar, BarChart
from ui.plots.drawn.canvas import Canvas
from ui.plots.drawn.graph import CartesianChart, LineLayer, Marker, MarkerLayer, Patch, PatchLayer
from ui.plots.drawn.polar import PolarChart, PolarSector
from ui.plots.drawn.scales import LinearScale, TimeScale


def render_chart(drawing, height=300):
    image = QImage(400, height, QImage.Format.Format_RGB32)
    image.fill("black")
    with QPainter(image) as painter:
        drawing.paint(canvas := Canvas(painter, 1), QRectF(image.rect()))
    return image, canvas.hit_regions


@given(st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 4)), min_size=1, max_size=4), st.integers(5, 12))
def test_ticks_are_within_range_and_count_limit(values, max_count):
    scale = LinearScale.from_values(values)
    ticks = scale.list_ticks(max_count)
    assert 2 <= len(ticks) <= max_count + 1
    assert all(scale.minimum - 1e-6 <= position <= scale.maximum + 1e-6 for position, _ in ticks)
    assert len({name for _, name in ticks}) == len(ticks)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The time zone cannot be changed")
def test_date_ticks_stay_at_local_midnight_across_dst():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        ticks = TimeScale(*(datetime(2026, 3, day, tzinfo=UTC).timestamp() for day in (28, 31))).list_ticks(3)
    time.tzset()
    hours = [(datetime.fromtimestamp(position, UTC).hour, name) for position, name in ticks]
    assert hours == [(23, "03-29"), (22, "03-30"), (22, "03-31")]


def test_line_has_gap_at_nan(qapp):
    line = LineLayer([(0, 1), (1, 1), (2, math.nan), (3, 1), (4, 1)], theme.BAD, 6)
    image, regions = render_chart(
        CartesianChart(
            LinearScale(0, 4), LinearScale(0, 2), [line, MarkerLayer([Marker(0.5, 1), Marker(2, 1)], theme.BAD, 0)]
        )
    )
    line_colour, gap_colour = (image.pixelColor(region.rect.center().toPoint()).name() for region in regions)
    assert (line_colour, gap_colour == theme.BAD) == (theme.BAD, False)


@pytest.mark.parametrize(("azimuth_deg", "side"), [(10, 1), (170, -1)])
def test_azimuth_increases_from_the_right(qapp, azimuth_deg, side):
    image, regions = render_chart(PolarChart([PolarSector(azimuth_deg, 10, [(3, theme.BAD)])]))
    midpoint = regions[len(regions) // 2].rect.center().toPoint()
    assert side * (midpoint.x() - 200) > 30
    assert image.pixelColor(midpoint).red() > 200


def test_single_column_width_is_limited(qapp):
    def measure_column_width(gap):
        layer = PatchLayer([Patch(0, 1, 0, 1, theme.BAD, "tip")], gap=gap)
        return render_chart(CartesianChart(LinearScale(0, 1), LinearScale(0, 1), [layer]))[1][0].rect.width()

    assert measure_column_width(0.2) < measure_column_width(0) / 2


def test_overflowing_bars_are_listed_in_tooltip(qapp):
    _, regions = render_chart(BarChart([Bar(f"defect {index}", 20 - index, "") for index in range(20)]), height=100)
    assert all(f"defect {index}" in " ".join(region.tooltip for region in regions) for index in range(20))
    assert all(region.rect.bottom() <= 100.01 for region in regions)
