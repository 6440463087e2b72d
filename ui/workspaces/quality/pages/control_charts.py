"""The page of control charts and process capability."""

from dataclasses import dataclass, field

from station.common.errors import StationError
from station.reporting import summaries
from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from ui.core.language.messages import translate
from ui.reports.formatting import get_check_name
from ui.reports.panels import process
from ui.widgets.basic import STRETCH, make_row
from ui.widgets.choice import Choice
from ui.workspaces.quality.dashboard import DashboardPage, PageContent
from ui.workspaces.quality.view_model import QualityViewModel

LATEST_UNITS, ALL_UNITS = "latest", "all"
TILE_HEIGHT = 102


@dataclass(frozen=True)
class _ControlChartContent(PageContent):
    checks: list[str] = field(default_factory=list)
    check: str | None = None


class ControlChartsPage(DashboardPage):
    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__(view_model, _query_content)
        self.check, self.chart_type = Choice(translate("Check"), 34), Choice(translate("Chart"), 26)
        self.chart_type.set_options(
            [
                (LATEST_UNITS, translate("Latest units (individuals)")),
                (ALL_UNITS, translate("All units (subgroup means)")),
            ],
            LATEST_UNITS,
        )
        header = make_row(self.check, self.chart_type, STRETCH, gap=8)
        self.arrange_rows(
            (self.add_tile_row(TILE_HEIGHT), 0), (self.add_chart(), 3), (self.add_chart(), 2), header=header
        )
        for choice in (self.check, self.chart_type):
            choice.selected.connect(lambda _: self.refresh_view())

    def get_selection(self) -> dict[str, str | None]:
        return {"requested_check": self.check.currentData(), "chart_type": self.chart_type.currentData()}

    def show_content(self, content: PageContent) -> None:
        super().show_content(content)
        if isinstance(content, _ControlChartContent) and not self.check.view().isVisible():
            self.check.set_options([(name, get_check_name(name)) for name in content.checks], content.check)
        for choice in (self.check, self.chart_type):
            choice.setVisible(isinstance(content, _ControlChartContent))


def _query_content(
    quality: QualityDatabase, unit_filter: UnitFilter, requested_check: str | None, chart_type: str
) -> PageContent:
    if not (checks := summaries.query_filter_options(quality, unit_filter).checks):
        return PageContent(
            note=translate(
                "No scalar check has been measured.\nUnder Recipe, add one such as sensitivity, and test units.",
            )
        )
    check = requested_check if requested_check in checks else checks[0]
    build_panels = process.build_subgroup_panels if chart_type == ALL_UNITS else process.build_individuals_panels
    note = translate("Too few units match this filter for a control chart.")
    try:
        if panels := build_panels(quality, unit_filter, check):
            return _ControlChartContent(
                [*panels.tiles, panels.individuals, panels.moving_range], checks=checks, check=check
            )
    except StationError as error:
        note = translate(str(error))
    return _ControlChartContent(note=note, checks=checks, check=check)
