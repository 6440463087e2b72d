"""The page of Pareto charts for failures and retests."""

from station.reporting import pareto
from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.topics import Topic
from ui.reports.panels.pareto_charts import build_pareto_panel, build_timeline_panel
from ui.reports.panels.time_series import query_judge_markers
from ui.workspaces.quality.dashboard import DashboardPage, PageContent, build_row
from ui.workspaces.quality.view_model import QualityViewModel


class ParetoPage(DashboardPage):
    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__(view_model, _query_content)
        self.arrange_rows((self.add_chart(), 6), (build_row(self.add_chart(), self.add_chart(), self.add_chart()), 5))


def _query_content(quality: QualityDatabase, unit_filter: UnitFilter) -> PageContent:
    items_by_topic = {
        topic: pareto.query_pareto(quality, unit_filter, topic) for topic in (Topic.DEFECT, Topic.REASON, Topic.RETEST)
    }
    timeline = build_timeline_panel(
        quality, unit_filter, Topic.DEFECT, items_by_topic[Topic.DEFECT], query_judge_markers(quality, unit_filter)
    )
    return PageContent([timeline, *(build_pareto_panel(*topic_items) for topic_items in items_by_topic.items())])
