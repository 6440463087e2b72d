"""The integrations' status indicator in the top bar."""

from html import escape

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from station.integrations.status import IntegrationHealth
from ui.core import theme
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.integrations.service_adapter import IntegrationServiceAdapter
from ui.integrations.status_display import HEALTH_ICONS, format_status, get_integration_title
from ui.session.context import WindowContext
from ui.widgets.status_icons import COLOURS, paint_status_icon

CELL_WIDTH, CELL_HEIGHT, ICON_SIZE = 30, 34, 16  # per integration


class IntegrationsIndicator(QAbstractButton):
    """Shows an icon above the name of each enabled integration. Hidden if none is enabled."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._integrations = IntegrationServiceAdapter.from_context(context)
        self.health_by_title: dict[str, IntegrationHealth] = {}
        self.setAccessibleName(translate("Integrations"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the pedal must never press it
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        self._integrations.statuses_changed.connect(self._on_statuses_changed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.make_font(px(11)))
            for index, (title, health) in enumerate(self.health_by_title.items()):
                cell = QRectF(index * px(CELL_WIDTH), 0, px(CELL_WIDTH), self.height())
                icon_rect = QRectF(cell.center().x() - px(ICON_SIZE) / 2, px(2), px(ICON_SIZE), px(ICON_SIZE))
                sign = HEALTH_ICONS[health]
                paint_status_icon(painter, icon_rect, sign, COLOURS[sign], theme.BACKGROUND)
                painter.setPen(QColor(theme.WARNING if health is IntegrationHealth.ERROR else theme.MUTED))
                painter.drawText(cell, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, title)

    def _on_statuses_changed(self) -> None:
        enabled_statuses = {
            settings_type: status
            for settings_type, status in self._integrations.statuses.items()
            if status.health is not IntegrationHealth.OFF
        }
        lines = (
            f"<p><b>{get_integration_title(settings_type)}</b><br>{escape(format_status(status))}</p>"
            for settings_type, status in enabled_statuses.items()
        )
        self.setToolTip("".join(lines))
        self.health_by_title = {
            settings_type.title: status.health for settings_type, status in enabled_statuses.items()
        }
        self.setFixedSize(len(enabled_statuses) * px(CELL_WIDTH), px(CELL_HEIGHT))
        self.setVisible(bool(enabled_statuses))
        self.update()
