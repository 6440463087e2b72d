"""The audit trail page."""

from station.reporting.database import QualityDatabase
from station.reporting.event_queries import query_audit_log
from station.reporting.filters import UnitFilter
from station.store.audit_log import describe_event
from ui.core.language.messages import translate
from ui.reports.formatting import format_timestamp
from ui.reports.table import TableData
from ui.workspaces.quality.dashboard import DashboardPage, PageContent
from ui.workspaces.quality.view_model import QualityViewModel

MAX_EVENT_COUNT = 2000


class AuditTrailPage(DashboardPage):
    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__(view_model, _query_content)
        self.arrange_rows((self.add_table(), 1), (self.note, 0))


def _query_content(quality: QualityDatabase, unit_filter: UnitFilter) -> PageContent:
    events = query_audit_log(quality, unit_filter, MAX_EVENT_COUNT)
    headings = [translate("Time"), translate("User"), translate("Change"), translate("Station")]
    rows = [
        (format_timestamp(event.time), event.user_name, translate(describe_event(event)), event.station)
        for event in events
    ]
    hint = translate(
        "Nothing was changed in this period. Changes to recipes, judges, calibrations and users appear here.",
    )
    truncation_note = translate("Only the latest changes are shown. Select an earlier period to see older changes.")
    return PageContent(
        [TableData(translate("Audit trail"), headings, rows, hint, stretch_column=2, text_columns=[3])],
        truncation_note if len(events) == MAX_EVENT_COUNT else "",
    )
