"""The view of an evaluation or of a model's predictions, with playback of the listed clips."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from station.audio.files import AUDIO_SUFFIXES
from station.common.errors import StationError
from station.sound_classification.clips import read_clip_for_playback
from station.sound_classification.evaluation import Evaluation, Misclassification
from station.sound_classification.model import Classification
from ui.components.sound_bar import SoundBar
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.drawn.bars import Bar, BarChart
from ui.plots.drawn.canvas import ChartPanel
from ui.plots.drawn.card import ChartCard
from ui.session.context import WindowContext
from ui.widgets.basic import STRETCH, Card, ElidedText, Text, make_column, make_row
from ui.widgets.key_button import KeyButton
from ui.widgets.page_components import RateDisplay, bind_shortcuts, wrap_layout
from ui.widgets.row_list import Row, RowList
from ui.workspaces.engineer.sounds.confusion_chart import ConfusionChart

MAX_ROWS = 2000


class ClassificationResults(QWidget):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._misclassifications: tuple[Misclassification, ...] = ()
        self._clip_directory: Path | None = None
        self._clips: list[Path] = []
        self.accuracy, self.summary_label = RateDisplay(translate("Accuracy")), Text(role="muted", wrap=True)
        self.confusion, self._weights_card = ConfusionChart(), ChartCard()
        self.title, self.row_list = ElidedText(role="heading"), RowList()
        self.playback_bar, self.play_button = SoundBar(context), KeyButton(translate("Clip"), "F5")
        self.playback_bar.build_layout([self.play_button])
        self._confusion_card = Card(
            make_column(self.accuracy, self.summary_label, self.confusion, gap=6, grow=self.confusion)
        )
        list_card = Card(
            make_column(self.title, self.row_list, make_row(self.playback_bar, STRETCH), gap=6, grow=self.row_list)
        )
        right = make_column(self._weights_card, list_card)
        right.setStretch(0, 1)
        right.setStretch(1, 1)
        layout = make_row(self._confusion_card, wrap_layout(right))
        layout.setStretch(0, 5)
        layout.setStretch(1, 4)
        self.setLayout(layout)
        self.row_list.row_selected.connect(self._select_row)
        self.confusion.cell_clicked.connect(self._show_misclassifications)
        self.play_button.clicked.connect(self._play_clip)
        bind_shortcuts(
            self,
            {
                "F5": self.play_button.click,
                "Up": partial(self.row_list.move_selection, -1),
                "Down": partial(self.row_list.move_selection, 1),
            },
        )

    def show_evaluation(self, evaluation: Evaluation, clip_directory: Path | None) -> None:
        """Show `evaluation`. `clip_directory` is None if the examples came from a table."""
        self._misclassifications, self._clip_directory = evaluation.misclassifications, clip_directory
        self.accuracy.show_rate(evaluation.accuracy)
        self.summary_label.setText(
            translate(
                "{folds} folds of {sources} source recordings. Rows: true class. Columns: predicted class."
            ).format(folds=evaluation.folds, sources=evaluation.sources)
        )
        self.confusion.show_counts(evaluation.classes, evaluation.confusion)
        bars = [Bar(name, max(weight, 0), f"{weight:.3g}") for name, weight in evaluation.weights.items()]
        self._weights_card.show_content(ChartPanel(translate("Feature weights"), BarChart(bars) if bars else None))
        self._confusion_card.show()
        self._weights_card.show()
        self._show_misclassifications("", "")

    def show_predictions(self, predictions: list[tuple[str, Classification | StationError]]) -> None:
        self._confusion_card.hide()
        self._weights_card.hide()
        visible = predictions[:MAX_ROWS]
        self.title.setText(
            translate("Classified: {shown} of {count}").format(shown=len(visible), count=len(predictions))
        )
        self._populate_list(
            [self._create_prediction_row(*pair) for pair in visible], [Path(name) for name, _ in visible]
        )

    def _create_prediction_row(self, name: str, prediction: Classification | StationError) -> Row:
        if isinstance(prediction, StationError):
            return Row(Path(name).name, translate(str(prediction)), detail_colour=theme.BAD)
        if prediction.class_name is None:
            return Row(Path(name).name, translate("Silent clip"))
        template = (
            translate("Confidence {confidence}")
            if prediction.is_in_distribution
            else translate("Outside the training data")
        )
        return Row(
            Path(name).name,
            template.format(confidence=f"{prediction.confidence:.0%}"),
            prediction.class_name,
            theme.GOOD if prediction.is_confident else theme.WARNING,
        )

    def _show_misclassifications(self, label: str, predicted: str) -> None:
        """List the misclassifications of one confusion matrix cell, or all of them for a diagonal cell."""
        selected = [
            item
            for item in self._misclassifications
            if label == predicted or (item.label, item.predicted_class) == (label, predicted)
        ]
        self.title.setText(
            translate("Errors: {shown} of {count}").format(shown=len(selected), count=len(self._misclassifications))
        )
        text, selected = translate("{label}, classified as {other}"), selected[:MAX_ROWS]
        rows = [Row(item.name, text.format(label=item.label, other=item.predicted_class)) for item in selected]
        self._populate_list(
            rows, [self._clip_directory / item.name for item in selected] if self._clip_directory else []
        )

    def _populate_list(self, rows: list[Row], clips: list[Path]) -> None:
        self._clips = clips
        self.row_list.show_rows(rows, translate("None."))
        self.play_button.setEnabled(False)
        if rows:
            self._select_row(0)

    def _select_row(self, index: int) -> None:
        self.playback_bar.stop()
        self.row_list.highlight_row(index)
        self.play_button.setEnabled(bool(self._clips) and self._clips[index].suffix.lower() in AUDIO_SUFFIXES)

    def _play_clip(self) -> None:
        if self.row_list.selected_index is not None:
            self.playback_bar.play_sound(
                self.play_button, partial(read_clip_for_playback, self._clips[self.row_list.selected_index])
            )
