"""The card that shows the store's integrity errors, and verifies every file."""

from PySide6.QtWidgets import QPushButton

from station.diagnostics.verify import VerificationResult, accept_losses, verify_store
from station.store.corruption_record import iter_corruption_messages
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.core.theme import set_role
from ui.widgets.basic import Card, Text, make_column, make_row
from ui.workspaces.quality.view_model import QualityViewModel


class IntegrityCard(Card):
    def __init__(self, view_model: QualityViewModel, worker: BackgroundWorker) -> None:
        super().__init__()
        self._view_model, self._worker = view_model, worker
        self.status_label = Text(wrap=True)
        self.verify_button, self.accept_button = (
            QPushButton(translate("Verify all files")),
            QPushButton(translate("Accept data loss")),
        )
        self.accept_button.setToolTip(translate("Stop reporting corruption that no backup can repair."))
        self.accept_button.hide()
        self.set_content(
            make_column(
                make_row(
                    Text(translate("Integrity"), "heading"),
                    self.status_label,
                    self.accept_button,
                    self.verify_button,
                    gap=12,
                    grow=self.status_label,
                )
            )
        )
        self.verify_button.clicked.connect(self._start_verification)
        self.accept_button.clicked.connect(self._accept_losses)

    def reload_status(self) -> None:
        self._worker.submit_job(
            lambda: list(iter_corruption_messages(self._view_model.store)),
            self._show_integrity_errors,
            lambda error: self._show_integrity_errors([translate(str(error))]),
            replacement_key="integrity",
        )

    def _show_integrity_errors(self, messages: list[str]) -> None:
        if messages:
            self.status_label.setText(
                translate("Integrity errors: {count:,}. See Set-up, Diagnostics.").format(count=len(messages))
            )
        else:
            self.status_label.setText(translate("No known integrity errors."))
        set_role(self.status_label, "warning" if messages else "muted")
        self.accept_button.setVisible(bool(messages))

    def _start_verification(self) -> None:
        def show_result(result: VerificationResult) -> None:
            summary = translate("Measurements verified: {count:,}. Integrity errors: {errors:,}.").format(
                count=result.take_count - result.unchecked_count, errors=len(result.integrity_errors)
            )
            self._view_model.context.notice_posted.emit(
                "\n".join([summary, *map(translate, result.integrity_errors[:1] + result.unavailable_archives[:1])])
            )
            self._view_model.changed.emit()

        self._view_model.request_job(translate("Verification"), show_result, verify_store)

    def _accept_losses(self) -> None:
        store, context = self._view_model.store, self._view_model.context
        if context.request_permission():
            self._worker.submit_job(lambda: accept_losses(store), lambda _: self.reload_status(), context.show_error)
