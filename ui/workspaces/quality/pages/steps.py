"""The page that compares a sequence's steps, and counts units by grade."""

from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.step_statistics import query_grade_counts, query_step_summaries
from ui.reports.formatting import get_no_units_hint
from ui.reports.panels.steps import build_grade_panel, build_step_panels, build_step_table
from ui.reports.targets import FilterTarget
from ui.widgets.page_components import wrap_layout
from ui.workspaces.quality.dashboard import DashboardPage, PageContent, build_column, build_row
from ui.workspaces.quality.view_model import QualityViewModel


class StepsPage(DashboardPage):
    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__(view_model, _query_content)
        chart_rows = [build_row(self.add_chart(), self.add_chart()) for _ in range(2)]
        self.step_table, self.grade_card = self.add_table(), self.add_chart()
        self.step_table.row_clicked.connect(self._filter_by_step)
        bottom_row = build_row(self.step_table, self.grade_card, stretches=(2, 1))
        self._step_charts = wrap_layout(build_column(*((row, 1) for row in chart_rows)))
        self.arrange_rows((self._step_charts, 2), (bottom_row, 1))

    def show_content(self, content: PageContent) -> None:
        super().show_content(content)
        self.grade_card.setVisible(len(content.items) == len(self.cards))
        for widget in (self._step_charts, self.step_table):
            widget.setVisible(bool(self.step_table.table.rows))

    def _filter_by_step(self, row_index: int) -> None:
        self.view_model.navigation_requested.emit(FilterTarget({"step": self.step_table.table.rows[row_index][0]}))


def _query_content(quality: QualityDatabase, unit_filter: UnitFilter) -> PageContent:
    steps, grade_counts = query_step_summaries(quality, unit_filter), query_grade_counts(quality, unit_filter)
    if not steps and not grade_counts:
        return PageContent(note=get_no_units_hint())
    grade_panels = [build_grade_panel(grade_counts)] if grade_counts else []
    return PageContent([*build_step_panels(steps), build_step_table(steps), *grade_panels])
