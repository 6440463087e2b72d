"""The base card of an integration: an enable checkbox, the live status, and a settings form."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton

from station.common.errors import StationError
from station.domain.verdict import Verdict
from station.integrations.administration import save_integration_settings
from station.integrations.settings import IntegrationSettings
from station.integrations.status import IntegrationStatus
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.integrations.service_adapter import IntegrationServiceAdapter
from ui.integrations.status_display import HEALTH_ICONS, format_status, get_integration_title
from ui.session.context import WindowContext
from ui.widgets.basic import STRETCH, Card, Item, Text, make_column, make_row
from ui.widgets.forms import StatusMessage, create_button


class IntegrationCard(Card):
    settings_type: type[IntegrationSettings]

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.context = context
        self.is_edited = False
        self._integrations = IntegrationServiceAdapter.from_context(context)
        self.enabled_checkbox = self.create_checkbox(translate("On"))
        self.status_label, self.result_label = StatusMessage(), StatusMessage()
        self.status_label.setMinimumHeight(px(58))
        for label in (self.status_label, self.result_label):
            label.label.setMinimumWidth(1)  # or a long path would widen the window
        self.save_button: QPushButton = create_button(translate("Save"), self._on_save_clicked)
        self.undo_button: QPushButton = create_button(translate("Undo"), self.load_settings)

    def build_layout(self, *form_items: Item, grow: Item = None) -> None:
        heading = make_row(Text(get_integration_title(self.settings_type), "heading"), STRETCH, self.enabled_checkbox)
        spacer = [] if grow else [STRETCH]
        buttons = make_row(STRETCH, self.undo_button, self.save_button, gap=8)
        self.set_content(
            make_column(heading, self.status_label, *form_items, *spacer, self.result_label, buttons, gap=8, grow=grow)
        )
        self._integrations.statuses_changed.connect(self._on_statuses_changed)
        self._on_statuses_changed()
        self.load_settings()

    def load_settings(self) -> None:
        self.result_label.show_message(None)
        try:
            settings = self.settings_type.from_store(self.context.store.root)
        except StationError as error:  # saving fails too, so the file's content is not lost
            settings = self.settings_type()
            self.result_label.show_error(error)
        self.enabled_checkbox.setChecked(settings.enabled)
        self.show_settings(settings)
        self.set_edited(False)

    def show_settings(self, settings: Any) -> None:
        raise NotImplementedError

    def get_form_values(self) -> dict[str, Any]:
        """Return the unvalidated form values by settings key. Raise StationError if they cannot be parsed."""
        raise NotImplementedError

    def show_status(self, status: IntegrationStatus) -> None:
        self.status_label.show_message(HEALTH_ICONS[status.health], format_status(status))

    def create_checkbox(self, text: str) -> QCheckBox:
        checkbox = QCheckBox(text)
        checkbox.clicked.connect(lambda: self.set_edited(True))
        return checkbox

    def create_line_edit(self, name: str, placeholder: str = "") -> QLineEdit:
        edit = QLineEdit(placeholderText=placeholder, maxLength=2000)
        edit.setAccessibleName(name)
        edit.textEdited.connect(lambda: self.set_edited(True))
        return edit

    def set_edited(self, edited: bool) -> None:
        self.is_edited = edited
        self.save_button.setEnabled(edited)
        self.undo_button.setEnabled(edited)
        set_role(self.save_button, "primary" if edited else "")

    def _on_statuses_changed(self) -> None:
        self.show_status(self._integrations.statuses[self.settings_type])

    def _on_save_clicked(self) -> None:
        store = self.context.store
        try:
            settings = self.settings_type.from_store(store.root).replace_values(
                enabled=self.enabled_checkbox.isChecked(), **self.get_form_values()
            )
        except StationError as error:
            self.result_label.show_error(error)
            return
        if self.context.request_permission():
            self.context.worker.submit_job(
                partial(save_integration_settings, store, settings), self._on_saved, self.result_label.show_error
            )

    def _on_saved(self, _: None) -> None:
        self.set_edited(False)
        self.result_label.show_message(Verdict.PASS, translate("Saved and applied."))


def build_labelled_row(edit: QLineEdit, *trailing_items: Item) -> Item:
    label = Text(edit.accessibleName(), "muted")
    label.setMinimumWidth(px(54))
    return make_row(label, edit, *trailing_items, gap=8, grow=edit)
