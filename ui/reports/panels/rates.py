"""Tiles, charts and tables of false alarm rate, miss rate and yield: overall, over time and by station."""

from collections.abc import Callable, Mapping
from functools import cache, partial

from station.domain.verdict import Label, Verdict
from station.reporting import listing, summaries
from station.reporting.database import QualityDatabase
from station.reporting.estimation import Rate
from station.reporting.filters import UnitFilter
from station.reporting.rates import ErrorRates, VerdictGroup
from station.reporting.summaries import Summary, Trend, TrendDirection
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.drawn.bars import Bar, BarChart
from ui.plots.drawn.canvas import ChartPanel
from ui.plots.drawn.matrix import MatrixCell, MatrixChart
from ui.plots.drawn.metric_tile import MetricTile
from ui.reports.formatting import (
    format_interval,
    format_number,
    format_percent,
    format_rate,
    format_rate_with_interval,
    format_step_unit,
)
from ui.reports.panels.time_series import TimeAxis, build_rate_chart, query_judge_markers
from ui.reports.table import TableData
from ui.reports.targets import FilterTarget, UnitListTarget


def build_confusion_targets() -> dict[tuple[Verdict, Label | None], UnitListTarget]:
    """Return the click target of each cell of the confusion matrix, with false alarms and misses first."""
    titles: dict[tuple[Verdict, Label | None], str] = {
        (Verdict.FAIL, Label.GOOD): translate("False alarms"),
        (Verdict.PASS, Label.BAD): translate("Misses"),
        (Verdict.FAIL, Label.BAD): translate("Correct rejects"),
        (Verdict.PASS, Label.GOOD): translate("Correct passes"),
        (Verdict.FAIL, None): translate("Failed, unverified"),
        (Verdict.PASS, None): translate("Passed, unverified"),
    }
    return {
        (verdict, label): UnitListTarget(title, partial(listing.list_confusion_cell, verdict=verdict, label=label))
        for (verdict, label), title in titles.items()
    }


def build_summary_tiles(summary: Summary, trend: Trend) -> list[MetricTile]:
    rates, yields, targets = summary.rates, summary.yields, build_confusion_targets()
    # With one step there is nothing to compare.
    changes = trend.changes if len(trend.points) > 1 else dict.fromkeys(trend.changes)
    false_alarm_tile = _build_error_tile(
        translate("False alarm rate"),
        translate("of good units · 95% CI: {interval}"),
        translate("The fraction of good units that failed, with its 95% confidence interval."),
        (rates.false_alarm_rate, rates.paper_false_alarm_rate),
        (rates.false_alarms, rates.failed.estimated_good),
        changes["false_alarm_rate"],
        targets[Verdict.FAIL, Label.GOOD],
    )
    miss_tile = _build_error_tile(
        translate("Miss rate (escapes)"),
        translate("of bad units · 95% CI: {interval}"),
        translate("The fraction of bad units that passed, with its 95% confidence interval."),
        (rates.miss_rate, rates.paper_miss_rate),
        (rates.misses, rates.passed.estimated_bad),
        changes["miss_rate"],
        targets[Verdict.PASS, Label.BAD],
    )
    first_pass_tile = MetricTile(
        translate("First-pass yield"),
        format_percent(yields.first_pass),
        [
            translate("{passed:,} of {judged:,} passed first time").format(
                passed=yields.passed_first_time, judged=yields.judged
            ),
            translate("Units tested: {count:,}").format(count=yields.unit_count),
        ],
        badge=_get_trend_badge(changes["first_pass_yield"]) if yields.judged else None,
    )
    final_tile = MetricTile(
        translate("Final yield"),
        format_percent(yields.final),
        [
            translate("Retested: {count:,}").format(count=yields.retested),
            translate("Passed after failing: {count:,}").format(count=yields.passed_after_fail),
        ],
    )
    return [false_alarm_tile, miss_tile, first_pass_tile, final_tile]


def _build_error_tile(
    title: str,
    interval_template: str,
    definition: str,
    rates: tuple[Rate | None, Rate | None],
    counts: tuple[int, float | None],
    change: TrendDirection | None,
    target: UnitListTarget,
) -> MetricTile:
    (rate, rate_of_all_units), (verified_count, estimated) = rates, counts
    if estimated is None or round(estimated) == verified_count:
        count_text = translate("Confirmed errors: {count:,}").format(count=verified_count)
    else:
        count_text = translate("Confirmed errors: {count:,} of an estimated {estimated:,.0f}").format(
            count=verified_count, estimated=estimated
        )
    lines = [
        interval_template.format(interval=format_interval(rate)) if rate else translate("Too few verified units"),
        count_text,
        translate("Share of units tested: {rate}").format(rate=format_rate_with_interval(rate_of_all_units)),
    ]
    denominator_note = translate('"Share of units tested" divides by all judged units.')
    return MetricTile(
        title,
        format_rate(rate),
        lines,
        theme.TEXT if rate else theme.WARNING,
        _get_trend_badge(change) if rate else None,
        f"{definition}\n{denominator_note}",
        target,
    )


def _get_trend_badge(change: TrendDirection | None) -> tuple[str, str] | None:
    badges: dict[TrendDirection | None, tuple[str, str]] = {
        TrendDirection.WORSE: (translate("Worsening"), theme.BAD),
        TrendDirection.BETTER: (translate("Improving"), theme.GOOD),
        TrendDirection.UNCLEAR: (translate("No clear change"), theme.MUTED),
    }
    return badges.get(change)


def build_trend_panels(quality: QualityDatabase, unit_filter: UnitFilter, trend: Trend) -> list[ChartPanel]:
    """Return the false alarm, miss and yield panels. A rate that is unknown in most steps uses a longer step."""
    read_trend = cache(partial(summaries.query_trend, quality, unit_filter))

    def build_error_panel(title: str, get_rate: Callable[[ErrorRates], Rate | None], colour: str) -> ChartPanel:
        step = summaries.select_rate_step(trend, get_rate)
        displayed_trend = trend if step is trend.step else read_trend(step)
        chart = build_rate_chart(
            _build_time_axis(displayed_trend),
            [get_rate(summary.rates) for _, summary in displayed_trend.points],
            colour,
            markers,
        )
        return ChartPanel(
            title,
            chart,
            translate("Too few verified units to estimate the rate {per_step}.").format(
                per_step=format_step_unit(displayed_trend.step)
            ),
            format_step_unit(displayed_trend.step),
        )

    markers, time_axis = query_judge_markers(quality, unit_filter), _build_time_axis(trend)
    final_yields = [summary.yields.final for _, summary in trend.points]
    final_layers = time_axis.build_layers(final_yields, list(map(format_percent, final_yields)), theme.GOOD)
    yield_chart = build_rate_chart(
        time_axis,
        [summary.first_pass_rate for _, summary in trend.points],
        theme.ACCENT,
        markers,
        final_layers,
        is_yield=True,
    )
    return [
        build_error_panel(translate("False alarm rate"), lambda rates: rates.false_alarm_rate, theme.WARNING),
        build_error_panel(translate("Miss rate"), lambda rates: rates.miss_rate, theme.BAD),
        ChartPanel(
            translate("Yield"),
            yield_chart,
            translate("No unit has been judged. Train a judge under Engineer."),
            format_step_unit(trend.step),
            [
                (translate("First pass"), theme.ACCENT),
                (translate("Final"), theme.GOOD),
            ],
        ),
    ]


def _build_time_axis(trend: Trend) -> TimeAxis:
    return TimeAxis(trend.step, [start for start, _ in trend.points])


def build_confusion_panel(rates: ErrorRates) -> ChartPanel:
    def build_cells(verdict: Verdict, group: VerdictGroup, colours: tuple[str, str]) -> list[MatrixCell]:
        counts = (
            (Label.GOOD, group.good_count, group.estimated_good),
            (Label.BAD, group.bad_count, group.estimated_bad),
        )
        labelled_cells = [
            MatrixCell(
                f"{count:,}",
                _format_estimated_total(count, estimated),
                colour if count else theme.MUTED,
                targets[verdict, label],
            )
            for (label, count, estimated), colour in zip(counts, colours, strict=True)
        ]
        return [*labelled_cells, MatrixCell(f"{group.unlabelled_count:,}", target=targets[verdict, None])]

    targets = build_confusion_targets()
    rows = [
        (translate("Passed"), build_cells(Verdict.PASS, rates.passed, (theme.GOOD, theme.BAD))),
        (
            translate("Failed"),
            build_cells(Verdict.FAIL, rates.failed, (theme.WARNING, theme.GOOD)),
        ),
    ]
    return ChartPanel(
        translate("Judge vs appraisers"),
        MatrixChart(
            [
                translate("Verified good"),
                translate("Verified bad"),
                translate("Unverified"),
            ],
            rows,
        ),
        unit=translate("units"),
    )


def _format_estimated_total(count: int, estimated: float | None) -> str:
    if estimated is None or round(estimated) == count:
        return ""
    return translate("≈ {count} in total").format(count=format_number(round(estimated)))


def build_comparison_panels(stations: Mapping[str, Summary]) -> list[ChartPanel]:
    def build_panel(title: str, get_rate: Callable[[Summary], Rate | None], colour: str) -> ChartPanel:
        bars = [
            Bar(
                name,
                rate.estimate if rate else None,
                format_rate(rate),
                colour,
                interval=(rate.lower, rate.upper) if rate else None,
                target=FilterTarget({"station": name}),
            )
            for name, rate in ((name, get_rate(summary)) for name, summary in stations.items())
        ]
        return ChartPanel(title, BarChart(bars), unit=translate("with 95% intervals"))

    return [
        build_panel(translate("False alarm rate"), lambda summary: summary.rates.false_alarm_rate, theme.WARNING),
        build_panel(translate("Miss rate"), lambda summary: summary.rates.miss_rate, theme.BAD),
        build_panel(translate("First-pass yield"), lambda summary: summary.first_pass_rate, theme.ACCENT),
    ]


def build_station_table(stations: Mapping[str, Summary]) -> TableData:
    headings = [
        translate("Station"),
        translate("Units"),
        translate("First-pass yield"),
        translate("Final yield"),
        translate("False alarm rate"),
        translate("Miss rate"),
    ]
    rows = [
        (
            name,
            f"{summary.yields.unit_count:,}",
            format_percent(summary.yields.first_pass),
            format_percent(summary.yields.final),
            format_rate_with_interval(summary.rates.false_alarm_rate),
            format_rate_with_interval(summary.rates.miss_rate),
        )
        for name, summary in stations.items()
    ]
    return TableData(translate("Stations"), headings, rows)
