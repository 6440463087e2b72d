"""The card for the plant database's address and synchronisation status."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from station.common.errors import StationError
from station.reporting.plant.address import DatabaseAddress
from station.reporting.plant.connection import check_database
from station.reporting.plant.jobs import sync_to_plant
from station.reporting.plant.settings import read_plant_settings, resolve_address, save_address
from station.reporting.plant.state import SyncState, get_sync_state
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.reports.formatting import format_timestamp
from ui.widgets.basic import STRETCH, Card, Text, make_column, make_row
from ui.widgets.page_components import create_tall_button
from ui.workspaces.quality.view_model import QualityViewModel


class PlantCard(Card):
    def __init__(self, view_model: QualityViewModel, worker: BackgroundWorker) -> None:
        super().__init__()
        self._view_model, self._worker = view_model, worker
        self.address = QLineEdit(placeholderText="postgresql://USER@HOST/DATABASE")
        self.password = QLineEdit(placeholderText=translate("Password"), echoMode=QLineEdit.EchoMode.Password)
        self.password.setFixedWidth(px(130))
        self.save_button, self.sync_button = (
            create_tall_button(translate("Connect and save"), "primary"),
            create_tall_button(translate("Sync now")),
        )
        self.disconnect_button = create_tall_button(translate("Stop syncing"))
        self.status_label, self.error_label = Text(wrap=True), Text(role="warning", wrap=True)
        description = translate(
            "Each station sends its results and labels to one PostgreSQL database, in the background. "
            "Select Whole plant at the top left to see all stations."
        )
        form = (
            make_row(self.address, self.password, gap=8),
            make_row(self.save_button, self.sync_button, self.disconnect_button, STRETCH, gap=8),
        )
        self.set_content(
            make_column(
                Text(translate("Plant database"), "heading"),
                Text(description, "muted", wrap=True),
                *form,
                self.status_label,
                self.error_label,
                STRETCH,
                gap=8,
            )
        )
        self.address.textChanged.connect(lambda text: self.save_button.setEnabled(bool(text.strip())))
        self.save_button.setEnabled(False)
        self.save_button.clicked.connect(self._on_save_clicked)
        self.sync_button.clicked.connect(self._start_sync)
        self.disconnect_button.clicked.connect(lambda: self._change_address(lambda: None))

    def reload_status(self) -> None:
        def read_status() -> tuple[str | None, SyncState | None]:
            return read_plant_settings(store.root).url, get_sync_state(store)

        store = self._view_model.store
        self._worker.submit_job(
            read_status, lambda status: self._show_status(*status), self._show_error, replacement_key="plant"
        )

    def _show_status(self, url: str | None, state: SyncState | None) -> None:
        if not self.address.isModified():
            self.address.setText(url or "")
            self.address.setCursorPosition(0)
            self.error_label.setText(translate(state.error) if state and state.error else "")
        self.sync_button.setEnabled(state is not None)
        self.disconnect_button.setEnabled(state is not None)
        set_role(self.status_label, "" if state else "muted")
        if state is None:
            self.status_label.setText(translate("Synchronisation is off."))
        elif state.last_success is None:
            self.status_label.setText(
                translate("Not yet synchronised. Pending records: {count:,}.").format(count=state.pending_count)
            )
        else:
            self.status_label.setText(
                translate("Last sync: {time}. Pending records: {count:,}.").format(
                    time=format_timestamp(state.last_success, seconds=True), count=state.pending_count
                )
            )

    def _on_save_clicked(self) -> None:
        def validate_address() -> DatabaseAddress:
            check_database(address := resolve_address(self._view_model.store.root, text, password))
            return address

        text, password = self.address.text().strip(), self.password.text()
        self._change_address(validate_address)

    def _change_address(self, get_address: Callable[[], DatabaseAddress | None]) -> None:
        def on_saved(_: object) -> None:
            self.password.clear()
            self.address.setModified(False)  # lets the saved URL, which has no password, replace the text
            self._view_model.plant_changed.emit()
            self.reload_status()

        if self._view_model.context.request_permission():
            self.error_label.clear()
            self.status_label.setText(translate("Connecting…"))
            self._worker.submit_job(
                lambda: save_address(self._view_model.store, get_address()),
                on_saved,
                partial(self._show_error, reload_status=True),
            )

    def _start_sync(self) -> None:
        self._view_model.request_job(translate("Plant database sync"), lambda _: self.reload_status(), sync_to_plant)

    def _show_error(self, error: StationError, *, reload_status: bool = False) -> None:
        self.error_label.setText(translate(str(error)))
        if reload_status:
            self.address.setModified(True)  # keeps the error visible until the address is saved
            self.reload_status()
