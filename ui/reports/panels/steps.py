"""Charts and tables of units by step and by grade."""

from collections.abc import Mapping, Sequence
from functools import partial

from station.reporting import listing
from station.reporting.step_rows import StepMetric
from station.reporting.step_statistics import StepSummary
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.drawn.bars import Bar, BarChart
from ui.plots.drawn.canvas import ChartPanel
from ui.reports.formatting import format_percent, prefix_step_name
from ui.reports.table import TableData
from ui.reports.targets import UnitListTarget

METRIC_COLOURS = {
    StepMetric.REACHED: theme.ACCENT,
    StepMetric.FAILED: theme.BAD,
    StepMetric.RETESTS: theme.FAULT,
    StepMetric.FALSE_ALARMS: theme.WARNING,
}


def _get_metric_titles() -> dict[StepMetric, str]:
    return {
        StepMetric.REACHED: translate("Units reached"),
        StepMetric.FAILED: translate("Units failed"),
        StepMetric.RETESTS: translate("Invalid measurements"),
        StepMetric.FALSE_ALARMS: translate("False alarms"),
    }


def _get_no_steps_hint() -> str:
    return translate("No test of several steps matches this filter.")


def build_step_panels(steps: Sequence[StepSummary]) -> list[ChartPanel]:
    """Return a bar chart for each of METRIC_COLOURS."""
    panels = []
    for metric, title in _get_metric_titles().items():
        bars = [
            Bar(
                step.name,
                step.counts[metric] or None,
                f"{step.counts[metric]:,}",
                METRIC_COLOURS[metric],
                target=UnitListTarget(
                    prefix_step_name(step.name, title),
                    partial(listing.list_by_step, step_name=step.name, metric=metric),
                ),
            )
            for step in steps
        ]
        panels.append(ChartPanel(title, BarChart(bars) if bars else None, _get_no_steps_hint(), translate("by step")))
    return panels


def build_step_table(steps: Sequence[StepSummary]) -> TableData:
    titles = _get_metric_titles()
    rows = [
        (step.name, *(f"{step.counts[metric]:,}" for metric in titles), format_percent(step.fail_fraction))
        for step in steps
    ]
    headings = [translate("Step"), *titles.values(), translate("Fail rate")]
    return TableData(translate("Steps"), headings, rows, _get_no_steps_hint())


def build_grade_panel(grade_counts: Mapping[str, int]) -> ChartPanel:
    total_count = sum(grade_counts.values())
    bars = [
        Bar(
            grade,
            count,
            f"{count:,}",
            theme.GOOD,
            format_percent(count / total_count),
            target=UnitListTarget(
                translate("Grade {grade}").format(grade=grade), partial(listing.list_by_grade, grade=grade)
            ),
        )
        for grade, count in grade_counts.items()
    ]
    hint = translate("No graded units match this filter.")
    return ChartPanel(translate("Grades"), BarChart(bars) if bars else None, hint, translate("units"))
