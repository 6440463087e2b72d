"""Pareto charts of failures and invalid takes, and the polar chart of noise directions."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from station.domain.verdict import UNKNOWN
from station.reporting import listing, pareto
from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.topics import Topic
from station.reporting.unit_counting import SECTOR_WIDTH_DEG
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.drawn.bars import Bar, BarChart
from ui.plots.drawn.canvas import ChartPanel
from ui.plots.drawn.graph import CartesianChart, EventMarkers, Patch, PatchLayer
from ui.plots.drawn.polar import PolarChart, PolarSector
from ui.plots.drawn.scales import LinearScale
from ui.reports.formatting import format_duration, format_step_unit, get_cause_name
from ui.reports.panels.time_series import TimeAxis
from ui.reports.targets import UnitListTarget

PALETTE = (*theme.SERIES[:5], theme.GOOD, theme.TEXT)
MAX_LEGEND_ENTRIES = len(PALETTE) + 1
TIMED_TOPICS = (Topic.RETEST, Topic.NOISE)


def _assign_colours(items: Sequence[pareto.ParetoItem]) -> dict[str, str]:
    """Return a colour for each item name. Unknown items, and those beyond the palette's length, are grey."""
    names = [item.name for item in items if item.name != UNKNOWN]
    return defaultdict(lambda: theme.FAINT, zip(names, PALETTE, strict=False))


def build_pareto_panel(topic: Topic, items: Sequence[pareto.ParetoItem]) -> ChartPanel:
    title, hint = _get_title_and_hint(topic)
    colours, is_timed, bars = _assign_colours(items), topic in TIMED_TOPICS, []
    for item in items:
        name = get_cause_name(topic, item.name)
        text = f"{format_duration(item.lost_time_s)} · {item.count:,}×" if is_timed else f"{item.count:,}"
        colour = colours[item.name] if topic in (Topic.DEFECT, Topic.NOISE) else theme.ACCENT
        target = UnitListTarget(name, partial(listing.list_by_cause, topic=topic, name=item.name))
        bars.append(Bar(name, item.fraction, text, colour, f"{item.cumulative_fraction:.0%}", target=target))
    unit = translate("time lost, cumulative %") if is_timed else translate("units, cumulative %")
    return ChartPanel(title, BarChart(bars) if bars else None, hint, unit)


def _get_title_and_hint(topic: Topic) -> tuple[str, str]:
    no_failures_hint = translate("No failed units match this filter.")
    return {
        Topic.REASON: (translate("Failure reasons"), no_failures_hint),
        Topic.DEFECT: (
            translate("Defect types"),
            translate("No correct rejects match this filter."),
        ),
        Topic.RETEST: (
            translate("Retest causes"),
            translate("No invalid measurements match this filter."),
        ),
        Topic.NOISE: (
            translate("Noise types"),
            translate("No noise retests match this filter."),
        ),
    }[topic]


def build_timeline_panel(
    quality: QualityDatabase,
    unit_filter: UnitFilter,
    topic: Topic,
    items: Sequence[pareto.ParetoItem],
    markers: EventMarkers,
) -> ChartPanel:
    """Return stacked columns over time for DEFECT or NOISE, in the colours of its Pareto chart."""
    title = translate("Noise retests over time") if topic is Topic.NOISE else translate("Defect types over time")
    series, colours = pareto.query_pareto_series(quality, unit_filter, topic), _assign_colours(items)
    if not series.points:
        return ChartPanel(title, hint=_get_title_and_hint(topic)[1])
    time_axis, patches = TimeAxis(series.step, [start for start, _ in series.points]), []
    for start, counts in series.points:
        top = 0
        for name in (item.name for item in items if counts[item.name]):
            tooltip = time_axis.format_tooltip(start, f"{get_cause_name(topic, name)}: {counts[name]:,}")
            patches.append(
                Patch(
                    *time_axis.get_bounds(start),
                    top,
                    top + counts[name],
                    colours[name],
                    tooltip,
                    time_axis.build_target(start),
                )
            )
            top += counts[name]
    y_scale = LinearScale(0, 1.15 * max(counts.total() for _, counts in series.points), min_step=1)
    legend = [(get_cause_name(topic, item.name), colours[item.name]) for item in items[:MAX_LEGEND_ENTRIES]]
    return ChartPanel(
        title,
        CartesianChart(time_axis.scale, y_scale, [PatchLayer(patches, gap=0.2), markers]),
        "",
        format_step_unit(series.step),
        legend,
    )


def build_direction_panel(
    station: str | None,
    sources: Sequence[pareto.NoiseSource],
    noises: Sequence[pareto.ParetoItem],
    bearings: dict[str, float],
) -> ChartPanel:
    """Return the polar chart of one station's noise sources. Azimuths are relative to that station's array."""
    title = translate("Noise source direction")
    if station is None:
        hint = translate("No bearings yet. Add a microphone array to the recipe to locate noise sources.")
        return ChartPanel(title, hint=hint)
    colours, sectors = _assign_colours(noises), defaultdict(list)
    for source in sources:
        if source.station == station:
            sectors[source.azimuth_deg].append(source)
    polar_sectors = []
    for azimuth_deg, sector_sources in sectors.items():
        lines = [f"{get_cause_name(Topic.NOISE, source.noise)}: {source.count:,}×" for source in sector_sources]
        tooltip = "\n".join([f"{azimuth_deg:.0f}°  {sector_sources[0].bearing_name or ''}", *lines])
        polar_sectors.append(
            PolarSector(
                azimuth_deg,
                SECTOR_WIDTH_DEG,
                [(source.count, colours[source.noise]) for source in sector_sources],
                tooltip,
            )
        )
    noise_types = dict.fromkeys(source.noise for sector_sources in sectors.values() for source in sector_sources)
    legend = [(get_cause_name(Topic.NOISE, noise_type), colours[noise_type]) for noise_type in noise_types]
    return ChartPanel(
        title,
        PolarChart(polar_sectors, sorted((bearing_deg, name) for name, bearing_deg in bearings.items())),
        "",
        translate("noise retests at {station}").format(station=station),
        legend[:MAX_LEGEND_ENTRIES],
    )
