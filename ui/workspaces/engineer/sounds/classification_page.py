"""The page that trains, evaluates and applies sound classifiers, from clips or a feature table."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from station.common.background_job import BackgroundJob
from station.sound_classification.evaluation import Evaluation
from station.training import sound_jobs
from ui.components.job_progress import JobProgressBar
from ui.core.language.messages import translate
from ui.widgets.basic import STRETCH, Card, ElidedText, Text, make_column, make_hint, make_row
from ui.widgets.page_components import format_notes, open_file_dialog, wrap_layout
from ui.workspaces.engineer.sounds.classification_results import ClassificationResults
from ui.workspaces.engineer.sounds.method_form import MethodForm
from ui.workspaces.engineer.view_model import EngineerPage, EngineerViewModel

SOURCE_SETTING, MODEL_SETTING = "sounds_source", "sounds_model"
Mode = QFileDialog.FileMode


class SoundClassificationPage(EngineerPage):
    needs_recipe = False

    def __init__(self, view_model: EngineerViewModel) -> None:
        super().__init__(view_model)
        self.form, self.job_bar = MethodForm(), JobProgressBar(view_model.context, translate("Processing clips"))
        self.source_label, self.model_label = ElidedText(role="muted"), ElidedText(role="muted")
        self._create_buttons()
        self.error_label = Text(role="warning", wrap=True)
        training_widgets = (
            Text(translate("Training data"), "heading"),
            make_row(self.directory_button, self.table_button),
            self.source_label,
            self.form,
        )
        model_widgets = (
            Text(),
            Text(translate("Model"), "heading"),
            self.model_label,
            make_row(self.open_button, self.classify_button),
        )
        controls = wrap_layout(
            make_column(*training_widgets, make_row(self.evaluate_button, self.train_button), *model_widgets, gap=8)
        )
        placeholder_text = translate(
            "Select a directory with one subdirectory of clips per class, or a feature table.\n"
            "Evaluate shows the cross-validated accuracy and the feature weights."
        )
        self._content_stack = self.create_stack(Card(make_column(make_hint(placeholder_text))))
        side = Card(make_column(controls, STRETCH, self.error_label, self.job_bar, gap=8), width=380)
        self.setLayout(make_row(side, self._content_stack, grow=self._content_stack))
        self.job_bar.running_changed.connect(controls.setDisabled)
        self.job_bar.error_reported.connect(self.error_label.setText)

    @cached_property
    def results(self) -> ClassificationResults:
        self._content_stack.addWidget(results := ClassificationResults(self.view_model.context))
        self._content_stack.setCurrentWidget(results)
        return results

    @property
    def source_path(self) -> str:
        return self.view_model.context.get_saved_value(SOURCE_SETTING)

    @property
    def model_path(self) -> str:
        return self.view_model.context.get_saved_value(MODEL_SETTING)

    def refresh_view(self) -> None:
        self.source_label.setText(Path(self.source_path).name or translate("No data selected."))
        self.model_label.setText(Path(self.model_path).name or translate("No model open."))
        for control in (self.evaluate_button, self.train_button):
            control.setEnabled(bool(self.source_path))
        self.classify_button.setEnabled(bool(self.model_path))

    def set_path_setting(self, setting: str, paths: list[str]) -> None:
        self.view_model.context.settings.setValue(setting, paths[0])
        self.error_label.clear()
        self.refresh_view()

    def train_model(self, paths: list[str]) -> None:
        def on_trained(result: tuple[int, tuple[str, ...], tuple[str, ...]]) -> None:
            example_count, classes, notes = result
            self.set_path_setting(MODEL_SETTING, paths)
            self.error_label.setText(format_notes(notes))
            self.view_model.context.notice_posted.emit(
                translate("Saved {model}: {classes} classes, {count} examples.").format(
                    model=Path(paths[0]).name, classes=len(classes), count=example_count
                )
            )

        self._start_job(
            partial(sound_jobs.train_model, Path(self.source_path), Path(paths[0]), self.form.method), on_trained
        )

    def classify_clips(self, paths: list[str]) -> None:
        self._start_job(
            partial(sound_jobs.classify_files, Path(self.model_path), paths),
            lambda predictions: self.results.show_predictions(predictions),
        )

    def _create_buttons(self) -> None:
        def prompt_for_path(
            mode: Mode, sibling_path: str, on_selected: Callable[[list[str]], object], *name_filters: str
        ) -> QFileDialog:
            return open_file_dialog(
                self,
                translate("Sounds"),
                str(Path(sibling_path).parent) if sibling_path else "",
                mode,
                on_selected,
                *name_filters,
            )

        table_filter, model_filter = translate("Sheets (*.csv *.tsv *.txt *.xlsx)"), translate("Sound models (*.h5)")
        set_source, set_model = (
            partial(self.set_path_setting, SOURCE_SETTING),
            partial(self.set_path_setting, MODEL_SETTING),
        )
        self.directory_button = self.create_action_button(
            translate("Clip directory…"), lambda: prompt_for_path(Mode.Directory, self.source_path, set_source)
        )
        self.table_button = self.create_action_button(
            translate("Feature table…"),
            lambda: prompt_for_path(Mode.ExistingFile, self.source_path, set_source, table_filter),
        )
        self.evaluate_button = self.create_action_button(translate("Evaluate"), self._start_evaluation, "primary")
        self.train_button = self.create_action_button(
            translate("Train and save…"),
            lambda: prompt_for_path(Mode.AnyFile, self.source_path, self.train_model, model_filter).setDefaultSuffix(
                "h5"
            ),
        )
        self.open_button = self.create_action_button(
            translate("Open model…"),
            lambda: prompt_for_path(Mode.ExistingFile, self.model_path, set_model, model_filter),
        )
        self.classify_button = self.create_action_button(
            translate("Classify clips…"),
            lambda: prompt_for_path(Mode.ExistingFiles, self.source_path, self.classify_clips),
        )

    def _start_evaluation(self) -> None:
        def on_evaluated(evaluation: Evaluation) -> None:
            self.results.show_evaluation(evaluation, source if source.is_dir() else None)
            self.error_label.setText(format_notes(evaluation.notes))

        source = Path(self.source_path)
        self._start_job(partial(sound_jobs.evaluate_method, source, self.form.method), on_evaluated)

    def _start_job[T](self, job: BackgroundJob[T], on_result: Callable[[T], object]) -> None:
        self.error_label.clear()
        self.job_bar.start(job, on_result)
