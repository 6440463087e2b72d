"""The page that compares stations."""

from station.reporting import summaries
from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from ui.core.language.messages import translate
from ui.reports.formatting import get_no_units_hint
from ui.reports.panels.rates import build_comparison_panels, build_station_table
from ui.reports.targets import FilterTarget
from ui.workspaces.quality.dashboard import DashboardPage, PageContent, build_row
from ui.workspaces.quality.view_model import QualityViewModel


class StationsPage(DashboardPage):
    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__(view_model, _query_content)
        charts, table = build_row(self.add_chart(), self.add_chart(), self.add_chart()), self.add_table()
        table.row_clicked.connect(
            lambda row_index: view_model.navigation_requested.emit(
                FilterTarget({"station": table.table.rows[row_index][0]})
            )
        )
        self.arrange_rows((self.note, 0), (charts, 1), (table, 1))


def _query_content(quality: QualityDatabase, unit_filter: UnitFilter) -> PageContent:
    if not (stations := summaries.query_station_summaries(quality, unit_filter)):
        return PageContent(note=get_no_units_hint())
    single_station_note = translate(
        "To compare stations, sync each to one plant database (see Data), and select Whole plant above."
    )
    return PageContent(
        [*build_comparison_panels(stations), build_station_table(stations)],
        "" if len(stations) > 1 or unit_filter.station else single_station_note,
    )
