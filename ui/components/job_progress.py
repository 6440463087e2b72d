"""The widget that runs a background job, shows its progress and can cancel it."""

import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from station.common.background_job import BackgroundJob, ProgressEvent, run_in_subprocess
from station.common.errors import CancelledError, StationError
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.widgets.basic import ElidedText, make_column, make_row
from ui.widgets.meter import Meter


class _CancellingWorker(BackgroundWorker):
    """A worker that cancels its job when it is closed. The base class waits for the job to finish."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.cancelled = threading.Event()

    def close(self) -> None:
        self.cancelled.set()
        super().close()


class JobProgressBar(QWidget):
    """Runs one job at a time in a subprocess, and is visible only while the job runs."""

    progressed = Signal(list)  # of ProgressEvent
    running_changed = Signal(bool)
    failed = Signal(StationError)
    error_reported = Signal(str)  # the translated message of that error, or `cancelled_text`

    def __init__(self, worker_parent: QObject, default_stage: str = "", cancelled_text: str = "") -> None:
        """`worker_parent` closes the worker at exit. `default_stage` is shown for progress that names no stage."""
        super().__init__()
        self.running = False
        self._worker = _CancellingWorker(worker_parent)
        self._stage_names = {
            "": default_stage or translate("Working"),
            "features": translate("Extracting features"),
            "networks": translate("Training the networks"),
        }
        self.stage_label, self.meter = ElidedText(role="muted"), Meter()
        self.cancel_button = QPushButton(translate("Cancel"))
        progress = make_column(self.stage_label, self.meter, gap=4)
        self.setLayout(make_row(progress, self.cancel_button, grow=progress))
        self.cancel_button.clicked.connect(self._request_cancel)
        self._cancelled_text = cancelled_text or translate("Cancelled.")
        self.hide()

    def start[T](self, job: BackgroundJob[T], on_result: Callable[[T], object]) -> None:
        """Start `job`, and discard any job that is still running."""
        self.discard_job()
        cancelled = self._worker.cancelled = threading.Event()

        def post_events(events: list[ProgressEvent]) -> None:
            self._worker.post_callback(
                lambda: None if cancelled.is_set() or not events else self._show_progress(events)
            )

        def finish_job[Outcome](callback: Callable[[Outcome], object], outcome: Outcome) -> None:
            self._set_running(False)
            callback(outcome)

        self.stage_label.setText(translate("Starting…"))
        self.meter.set_fraction(0)
        self.cancel_button.setEnabled(True)
        self._set_running(True)
        self._worker.submit_job(
            partial(run_in_subprocess, job, post_events, cancelled),
            lambda result: finish_job(on_result, result),
            lambda error: finish_job(self._report_error, error),
            replacement_key="job",
        )

    def discard_job(self) -> None:
        """Cancel the running job, without reporting its result or error."""
        self._worker.discard_job("job")
        self._worker.cancelled.set()
        self._set_running(False)

    def _request_cancel(self) -> None:
        self._worker.cancelled.set()
        self.cancel_button.setEnabled(False)
        self.stage_label.setText(translate("Stopping…"))

    def _report_error(self, error: StationError) -> None:
        self.failed.emit(error)
        self.error_reported.emit(self._cancelled_text if isinstance(error, CancelledError) else translate(str(error)))

    def _set_running(self, running: bool) -> None:
        self.running = running
        self.setVisible(running)
        self.running_changed.emit(running)

    def _show_progress(self, events: list[ProgressEvent]) -> None:
        done, total, stage, _ = events[-1]
        fraction = done / max(total, 1)
        self.stage_label.setText(f"{self._stage_names.get(stage) or translate(stage)} · {fraction:.0%}")
        self.meter.set_fraction(fraction)
        self.progressed.emit(events)
