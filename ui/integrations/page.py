"""The page with each integration's settings and live status."""

from typing import Any, get_args

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from station.integrations.settings import MesSettings, ResultFormat
from ui.core.language.messages import translate
from ui.integrations.card import IntegrationCard, build_labelled_row
from ui.integrations.server_cards import PlcCard, TcpCard
from ui.session.context import WindowContext
from ui.widgets.basic import STRETCH, Text, make_row
from ui.widgets.forms import MethodSelector, create_button

FORMATS = get_args(ResultFormat)


class MesCard(IntegrationCard):
    settings_type = MesSettings

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.directory_edit = self.create_line_edit(translate("Directory"))
        self.format_selector = MethodSelector(*map(str.upper, FORMATS))
        self.format_selector.selection_changed.connect(lambda: self.set_edited(True))
        browse_button = create_button(translate("Select…"), self._on_browse_clicked)
        help_text = translate("Each tested unit gets one file. Results are queued while the directory is unavailable.")
        self.build_layout(
            build_labelled_row(self.directory_edit),
            make_row(self.format_selector, STRETCH, browse_button),
            Text(help_text, "muted", wrap=True),
        )

    def show_settings(self, settings: MesSettings) -> None:
        self.directory_edit.setText(settings.directory or "")
        self.format_selector.select_index(FORMATS.index(settings.format))

    def get_form_values(self) -> dict[str, Any]:
        # Windows' "Copy as path" adds quotes.
        return {
            "folder": self.directory_edit.text().strip().strip('"') or None,
            "format": FORMATS[self.format_selector.index],
        }

    def _on_browse_clicked(self) -> None:
        if directory := QFileDialog.getExistingDirectory(self, translate("MES drop directory")):
            self.directory_edit.setText(directory)
            self.set_edited(True)


class IntegrationsPage(QWidget):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.plc, self.tcp, self.mes = self._cards = PlcCard(context), TcpCard(context), MesCard(context)
        layout = make_row(*self._cards)
        for index in range(len(self._cards)):
            layout.setStretch(index, 1)
        self.setLayout(layout)
        context.user_changed.connect(self.tcp.hide_token)

    def showEvent(self, event: QShowEvent) -> None:
        for card in self._cards:
            if not card.is_edited:
                card.load_settings()  # a command may have changed them

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.tcp.hide_token()
