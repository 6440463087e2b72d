"""The page that estimates the direction of arrival in recordings, and trains a model for the array."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from station.common.errors import StationError
from station.direction import training
from station.direction.batch import DirectionResult, estimate_directions
from station.microphone_array.array import LineArray, read_array
from ui.components.job_progress import JobProgressBar
from ui.core import theme
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.plots.drawn.canvas import ChartPanel
from ui.plots.drawn.card import ChartCard
from ui.widgets.basic import Card, ElidedText, Text, make_column, make_row
from ui.widgets.choice import Choice
from ui.widgets.page_components import bind_shortcuts, open_file_dialog, wrap_layout
from ui.widgets.row_list import Row, RowList
from ui.workspaces.engineer.direction_plot import (
    create_polar_panel,
    format_azimuth,
    format_recording_name,
    format_result_detail,
)
from ui.workspaces.engineer.view_model import EngineerPage, EngineerViewModel

ARRAY_SETTING, MODEL_SETTING, DIRECTORY_SETTING = "direction_array", "direction_model", "direction_folder"
DEFAULT_METHOD, MODEL_METHOD = "srp", "model"
Mode = QFileDialog.FileMode


class DirectionPage(EngineerPage):
    needs_recipe = False

    def __init__(self, view_model: EngineerViewModel) -> None:
        super().__init__(view_model)
        self.results: list[DirectionResult] = []
        self._paths: list[Path] = []
        self._worker = BackgroundWorker(view_model.context)
        self.array_label, self.method_choice = ElidedText(role="muted"), Choice(translate("Method"))
        self.array_button = self.create_action_button(
            translate("Array file…"),
            partial(self._prompt_for_setting, ARRAY_SETTING, translate("Array files (*.toml)")),
        )
        self._model_filter = translate("Direction models (*.h5)")
        self.model_button = self.create_action_button(
            translate("Open model…"), partial(self._prompt_for_setting, MODEL_SETTING, self._model_filter)
        )
        self.open_button = self.create_action_button(
            translate("Analyse recordings…"),
            partial(self._prompt_for_path, Mode.ExistingFiles, self.open_recordings),
            "primary",
        )
        self.simulate_button = self.create_action_button(translate("In simulated rooms…"), self._prompt_for_model_path)
        self.train_button = self.create_action_button(
            translate("On recordings…"),
            partial(self._prompt_for_path, Mode.Directory, lambda paths: self._prompt_for_model_path(Path(paths[0]))),
        )
        self.train_button.setToolTip(
            translate("A directory with one subdirectory per angle, named 0, 15, 30 and so on.")
        )
        self.result_list, self.chart = RowList(translate("No recordings yet.")), ChartCard()
        self.error_label, self.job_bar = Text(role="warning", wrap=True), JobProgressBar(view_model.context)
        self._training_buttons = wrap_layout(make_row(self.simulate_button, self.train_button, gap=8))
        controls = make_column(
            make_row(self.array_label, self.array_button, grow=self.array_label, gap=8),
            make_row(self.method_choice, self.model_button, grow=self.method_choice, gap=8),
            self.open_button,
            self.result_list,
            self.error_label,
            Text(translate("Train a model for this array"), "heading"),
            self._training_buttons,
            self.job_bar,
            gap=8,
            grow=self.result_list,
        )
        self.setLayout(make_row(Card(controls, width=400), self.chart, grow=self.chart))
        self._connect_signals()
        self._show_results([])

    def refresh_view(self) -> None:
        array_name, model_name = (self._get_path_setting(key).name for key in (ARRAY_SETTING, MODEL_SETTING))
        self.array_label.setText(array_name or translate("No array selected."))
        methods = [
            (DEFAULT_METHOD, "SRP-PHAT"),
            ("music", "MUSIC"),
            *([(MODEL_METHOD, model_name)] if model_name else []),
        ]
        self.method_choice.set_options(methods, self.method_choice.currentData() or DEFAULT_METHOD)
        self.open_button.setEnabled(bool(array_name))
        self._training_buttons.setEnabled(bool(array_name) and not self.job_bar.running)

    def set_path_setting(self, setting: str, selected_paths: list[str]) -> None:
        self.view_model.context.settings.setValue(setting, selected_paths[0])
        self.refresh_view()
        if setting == MODEL_SETTING:
            self.method_choice.select_value(MODEL_METHOD)
        self._start_estimation()

    def open_recordings(self, selected_paths: list[str]) -> None:
        self.view_model.context.settings.setValue(DIRECTORY_SETTING, str(Path(selected_paths[0]).parent))
        self._paths = sorted(map(Path, selected_paths))  # the dialog returns them in selection order
        self._start_estimation()

    def train_model(self, recordings: Path | None, selected_paths: list[str]) -> None:
        def start_training(array: LineArray) -> None:
            self.job_bar.start(
                partial(
                    training.train_direction_model,
                    array,
                    Path(selected_paths[0]),
                    recordings=recordings,
                    count=training.DEFAULT_EXAMPLE_COUNT,
                ),
                lambda _: self.set_path_setting(MODEL_SETTING, selected_paths),
            )

        self.error_label.clear()
        self._worker.submit_job(
            partial(read_array, self._get_path_setting(ARRAY_SETTING)), start_training, self._show_error
        )

    def _prompt_for_path(
        self, mode: Mode, on_selected: Callable[[list[str]], object], *name_filters: str
    ) -> QFileDialog:
        return open_file_dialog(
            self,
            translate("Direction"),
            self.view_model.context.get_saved_value(DIRECTORY_SETTING),
            mode,
            on_selected,
            *name_filters,
        )

    def _prompt_for_setting(self, setting: str, name_filter: str) -> None:
        self._prompt_for_path(Mode.ExistingFile, partial(self.set_path_setting, setting), name_filter)

    def _prompt_for_model_path(self, recordings: Path | None = None) -> None:
        dialog = self._prompt_for_path(Mode.AnyFile, partial(self.train_model, recordings), self._model_filter)
        dialog.setDefaultSuffix("h5")

    def _connect_signals(self) -> None:
        self.method_choice.selected.connect(self._start_estimation)
        self.result_list.row_selected.connect(self._select_row)
        self.job_bar.running_changed.connect(self.refresh_view)
        self.job_bar.error_reported.connect(self.error_label.setText)
        bind_shortcuts(
            self,
            {"Up": partial(self.result_list.move_selection, -1), "Down": partial(self.result_list.move_selection, 1)},
            auto_repeat=True,
        )

    def _get_path_setting(self, setting: str) -> Path:
        return Path(self.view_model.context.get_saved_value(setting))

    def _start_estimation(self) -> None:
        def estimate_all() -> list[DirectionResult]:
            array = read_array(array_file)
            return list(takewhile(lambda _: paths is self._paths, estimate_directions(paths, array, method)))

        def on_error(error: StationError) -> None:
            self._show_results([])
            self._show_error(error)

        paths = self._paths = list(self._paths)  # a new list object, which stops the previous estimation
        array_file, selected_method = self._get_path_setting(ARRAY_SETTING), self.method_choice.currentData()
        method = self._get_path_setting(MODEL_SETTING) if selected_method == MODEL_METHOD else selected_method
        self.error_label.clear()
        if array_file.name:
            self.chart.show_content(ChartPanel(translate("Direction"), hint=translate("Working…")))
            self._worker.submit_job(estimate_all, self._show_results, on_error, replacement_key="estimate")

    def _show_results(self, results: list[DirectionResult]) -> None:
        self.results = results
        self.result_list.show_rows(
            [
                Row(format_recording_name(result), format_result_detail(result), format_azimuth(result), theme.TEXT)
                for result in results
            ]
        )
        placeholder_text = translate(
            "Select an array file with positions_m and sample_rate_hz.\n"
            "Then open recordings: with a channel for each microphone, or one mono file for each, in the order of "
            "their names.\n0° lies towards increasing positions, and 90° is broadside."
        )
        self.chart.show_content(ChartPanel(translate("Direction"), hint=placeholder_text))
        if results:
            self._select_row(0)

    def _select_row(self, index: int) -> None:
        self.result_list.highlight_row(index)
        self.chart.show_content(create_polar_panel(self.results[index]))

    def _show_error(self, error: StationError) -> None:
        self.error_label.setText(translate(str(error)))
