"""The preset periods of the filter, and the dialog for a custom date range."""

from datetime import date, datetime, timedelta

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QDialog, QDialogButtonBox, QFormLayout, QWidget

from station.domain.shifts import Shift
from ui.core.language.messages import translate

DateRange = tuple[date | None, date | None]

ALL_TIME, CUSTOM_PERIOD, OPEN_DIALOG = "all", "custom", "open_dialog"
DEFAULT_PERIOD = "0 30"


def get_period_names() -> dict[str, str]:
    """Return the display name of each preset. A numeric key is "<days since the last day> <length in days>"."""
    return {
        "0 1": translate("Today"),
        "1 1": translate("Yesterday"),
        "0 7": translate("Last 7 days"),
        DEFAULT_PERIOD: translate("Last 30 days"),
        "0 365": translate("Last 365 days"),
        ALL_TIME: translate("All time"),
    }


def resolve_period(key: str, shift: Shift | None, now: datetime) -> DateRange:
    """Return the first and last date of the preset `key`. For a night shift, today is the date on which it began."""
    if key == ALL_TIME:
        return None, None
    days_ago, day_count = map(int, key.split())
    last = (shift.get_production_date(now) if shift else now.date()) - timedelta(days_ago)
    return last - timedelta(day_count - 1), last


class DateRangeDialog(QDialog):
    def __init__(self, parent: QWidget, first: date, last: date) -> None:
        super().__init__(parent)
        self.setWindowTitle(translate("Custom range"))
        self.first, self.last = (QDateEdit(QDate(day.year, day.month, day.day)) for day in (first, last))
        form = QFormLayout(self)
        for name, field in ((translate("First day"), self.first), (translate("Last day"), self.last)):
            field.setDisplayFormat("yyyy-MM-dd")
            field.setDateRange(QDate(2000, 1, 1), QDate(2999, 1, 1))
            field.setCalendarPopup(True)
            form.addRow(name, field)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)

    @property
    def date_range(self) -> list[date]:
        """The two dates in ascending order, regardless of how they were entered."""
        return sorted(date(day.year(), day.month(), day.day()) for day in (self.first.date(), self.last.date()))
