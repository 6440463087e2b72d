"""The card that summarises and retrains the ambient noise classifier."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from station.sound_classification.noise.training import NoiseTrainingResult, get_last_training
from station.store.store import create_store_job
from station.training.sound_jobs import train_noise_classifier
from ui.components.job_progress import JobProgressBar
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.widgets.basic import STRETCH, Card, ElidedText, Text, make_column, make_row
from ui.widgets.page_components import create_tall_button, format_notes, open_file_dialog
from ui.workspaces.engineer.view_model import EngineerViewModel


class NoiseClassifierCard(Card):
    def __init__(self, view_model: EngineerViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self._directory_modified = False  # since the last training
        self.clip_directory: Path | None = None
        self.summary_label, self.error_label = Text(wrap=True), Text(role="warning", wrap=True)
        self.directory_label, self.job_bar = (
            ElidedText(role="muted"),
            JobProgressBar(
                view_model.context, translate("Processing clips"), translate("Cancelled. The classifier is unchanged.")
            ),
        )
        self.directory_button, self.clear_button = (
            create_tall_button(translate("Select directory…")),
            create_tall_button(translate("Clear")),
        )
        self.retrain_button = create_tall_button(translate("Retrain"), "primary")
        clips_layout = make_column(
            Text(translate("Additional recordings (one subdirectory per class)"), "heading", wrap=True),
            self.directory_label,
            make_row(self.directory_button, self.clear_button),
            gap=6,
        )
        self.set_content(
            make_column(
                Text(translate("Noise classifier"), "title"),
                self.summary_label,
                STRETCH,
                self.error_label,
                clips_layout,
                self.job_bar,
                self.retrain_button,
            )
        )
        self.setFixedWidth(px(330))
        self.directory_button.clicked.connect(
            lambda: open_file_dialog(
                self, translate("Ambient recordings"), "", QFileDialog.FileMode.Directory, self.select_directory
            )
        )
        self.clear_button.clicked.connect(lambda: self.select_directory([]))
        self.retrain_button.clicked.connect(self._start_training)
        self.job_bar.running_changed.connect(self.retrain_button.setHidden)
        self.job_bar.error_reported.connect(self.error_label.setText)

    def refresh_summary(self) -> None:
        self._view_model.load_async(
            "noise classifier",
            partial(get_last_training, self._view_model.store, simulated=self._view_model.simulated),
            self._show_summary,
        )

    def select_directory(self, paths: list[str]) -> None:
        self._directory_modified = True
        self._show_directory(paths[0] if paths else None)

    def _show_summary(self, result: NoiseTrainingResult | None) -> None:
        default_text = translate(
            "Trained only on simulated ambient noise: horn, air gun, voice and clank. "
            "Label noise events from this line, then retrain."
        )
        self.summary_label.setText("\n\n".join(map(translate, result.format_summary())) if result else default_text)
        if not self._directory_modified:
            self._show_directory(result.clip_directory if result else None)

    def _show_directory(self, path: str | None) -> None:
        self.clip_directory = Path(path) if path else None
        self.directory_label.setText(self.clip_directory.name if self.clip_directory else translate("No directory"))
        self.clear_button.setEnabled(self.clip_directory is not None)

    def _start_training(self) -> None:
        def on_trained(result: NoiseTrainingResult) -> None:
            self._directory_modified = False
            self.error_label.setText(format_notes(result.notes))
            self.refresh_summary()

        view_model, context = self._view_model, self._view_model.context
        if context.request_permission():
            self.error_label.clear()
            self.job_bar.start(
                create_store_job(
                    view_model.store,
                    train_noise_classifier,
                    view_model.user_name,
                    view_model.simulated,
                    self.clip_directory,
                ),
                on_trained,
            )
