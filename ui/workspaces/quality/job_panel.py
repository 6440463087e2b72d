"""The panel below the Quality pages that shows the progress of background jobs."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from station.common.background_job import BackgroundJob
from station.common.errors import CancelledError, StationError
from station.reporting.plant.jobs import refresh_cache
from station.store.store import create_store_job
from ui.components.job_progress import JobProgressBar
from ui.core.language.messages import translate
from ui.widgets.basic import Card, Text, make_column, make_row
from ui.workspaces.quality.view_model import QualityViewModel


class _JobCard(Card):
    def __init__(self, view_model: QualityViewModel, title: str = "") -> None:
        super().__init__()
        self.title, self.job_bar = Text(title, "heading"), JobProgressBar(view_model.context)
        self.job_bar.cancel_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.set_content(make_row(self.title, self.job_bar, gap=20, grow=self.job_bar), margin=8)
        self.job_bar.running_changed.connect(self.setVisible)
        self.hide()


class JobPanel(QWidget):
    """Runs one requested job at a time, and concurrently the refresh of the quality cache."""

    cache_refreshed = Signal()

    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self.job_card, self.refresh_card = _JobCard(view_model), _JobCard(view_model, translate("Updating statistics"))
        self.resume_button = QPushButton(translate("Resume updating statistics"))
        self.resume_button.hide()
        self.setLayout(make_column(self.job_card, self.refresh_card, self.resume_button, gap=8))
        view_model.job_requested.connect(self._start_job)
        view_model.backlog_detected.connect(self._start_refresh)
        self.resume_button.clicked.connect(self._start_refresh)
        self.job_card.job_bar.failed.connect(self._show_error)
        self.refresh_card.job_bar.failed.connect(self._show_error)
        self.refresh_card.job_bar.failed.connect(self.resume_button.show)

    def _start_job(self, title: str, job: BackgroundJob[Any], on_result: Callable[[Any], object]) -> None:
        if self.job_card.job_bar.running:
            self._view_model.context.notice_posted.emit(translate("Wait for the running job to finish, or cancel it."))
            return
        self.job_card.title.setText(title)
        self.job_card.job_bar.start(job, on_result)

    def _start_refresh(self) -> None:
        def on_refreshed(_: object) -> None:
            self._view_model.is_ingesting = False
            self.cache_refreshed.emit()

        self._view_model.is_ingesting = True
        self.resume_button.hide()
        if not self.refresh_card.job_bar.running:
            self.refresh_card.job_bar.start(create_store_job(self._view_model.store, refresh_cache), on_refreshed)

    def _show_error(self, error: StationError) -> None:
        if isinstance(error, CancelledError):
            self._view_model.context.notice_posted.emit(translate("Cancelled. No data was lost."))
        else:
            self._view_model.context.show_error(error)
