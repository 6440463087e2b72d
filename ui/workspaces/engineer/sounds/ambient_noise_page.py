"""The page for labelling the ambient noise that caused retests, and retraining the noise classifier."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from station.domain.verdict import UNKNOWN
from station.simulator.ambient_noise import EVENT_KINDS
from station.sound_classification.noise.labels import (
    MAX_LABEL_LENGTH,
    NoisyTake,
    list_noisy_takes,
    read_noise_labels,
    read_noise_signal,
    read_noisy_step_index,
    set_noise_label,
)
from station.sound_classification.noise.spectrogram import compute_noise_spectrogram
from station.training.playback import load_audio
from ui.components.sound_bar import Sound, SoundBar
from ui.core import theme
from ui.core.language.messages import translate
from ui.reports.formatting import get_noise_name
from ui.widgets.basic import STRETCH, Card, Text, make_column, make_hint, make_row
from ui.widgets.choice import Choice
from ui.widgets.key_button import KeyButton
from ui.widgets.page_components import bind_shortcuts
from ui.widgets.row_list import Row, RowList
from ui.widgets.time_format import format_local_time
from ui.workspaces.engineer.sounds.noise_classifier_card import NoiseClassifierCard
from ui.workspaces.engineer.sounds.noise_plot import NoisePlot
from ui.workspaces.engineer.view_model import MAX_LIST_ROWS, EngineerPage, EngineerViewModel


class AmbientNoisePage(EngineerPage):
    """No shortcut is a plain letter or digit, so an accidental barcode scan cannot label a take."""

    needs_recipe = False

    def __init__(self, view_model: EngineerViewModel) -> None:
        super().__init__(view_model)
        self.takes: list[NoisyTake] = []
        self._custom_labels: list[str] = []
        self.row_list, self.classifier_card = RowList(), NoiseClassifierCard(view_model)
        self.confirm_button, self.label_choice = (
            KeyButton(translate("Confirm"), "F1", "good"),
            Choice(translate("Other class"), 12),
        )
        self.label_field = QLineEdit(placeholderText=translate("New class (F2)"), maxLength=MAX_LABEL_LENGTH)
        self.label_field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.playback_bar = SoundBar(view_model.context)
        self.play_noise_button, self.play_take_button = (
            KeyButton(translate("Noise"), "F5"),
            KeyButton(translate("Measurement"), "F6"),
        )
        self.playback_bar.build_layout([self.play_noise_button, self.play_take_button])
        self._content_stack = self.create_stack(
            Card(make_column(make_hint(translate("Measurements invalidated by ambient noise appear here."))))
        )
        shortcut_help = Text(translate("↑↓ move · Del unlabel"), "muted")
        list_layout = make_column(
            Text(translate("Ambient noise retests"), "heading"), self.row_list, shortcut_help, gap=8, grow=self.row_list
        )
        content_layout = make_row(
            Card(list_layout, width=330), self._content_stack, self.classifier_card, grow=self._content_stack
        )
        label_layout = make_row(
            Text(translate("Class"), "muted"),
            self.confirm_button,
            self.label_choice,
            self.label_field,
            STRETCH,
            self.playback_bar,
            gap=8,
        )
        self.setLayout(make_column(content_layout, label_layout, grow=content_layout))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._connect_signals()

    @cached_property
    def plot(self) -> NoisePlot:
        self._content_stack.addWidget(plot := NoisePlot())
        return plot

    @property
    def current_take(self) -> NoisyTake | None:
        return None if self.row_list.selected_index is None else self.takes[self.row_list.selected_index]

    def _connect_signals(self) -> None:
        self.row_list.row_selected.connect(self._select_row)
        self.confirm_button.clicked.connect(
            lambda: self._save_noise_label(self.current_take.predicted_class) if self.current_take else None
        )
        self.label_choice.selected.connect(self._save_noise_label)
        self.label_field.returnPressed.connect(
            lambda: self._save_noise_label(self.label_field.text()) if self.label_field.text().strip() else None
        )
        self.play_noise_button.clicked.connect(lambda: self._play_audio(self.play_noise_button, read_noise_signal))
        self.play_take_button.clicked.connect(lambda: self._play_audio(self.play_take_button, _load_noisy_recording))
        bind_shortcuts(
            self,
            {"Up": partial(self.row_list.move_selection, -1), "Down": partial(self.row_list.move_selection, 1)},
            auto_repeat=True,
        )
        bind_shortcuts(
            self,
            {
                "F1": self.confirm_button.click,
                "F2": self.label_field.setFocus,
                "F5": self.play_noise_button.click,
                "F6": self.play_take_button.click,
                "Del": partial(self._save_noise_label, None),
                "Esc": self.setFocus,
            },
        )

    def reset_state(self) -> None:
        self.view_model.worker.discard_job("noises")
        self._show_takes([], [])

    def refresh_view(self) -> None:
        store, simulated = self.view_model.store, self.view_model.simulated

        def load_noisy_takes() -> tuple[list[NoisyTake], list[str]]:
            return list_noisy_takes(store, simulated=simulated, limit=MAX_LIST_ROWS), sorted(
                {*read_noise_labels(store).values()}
            )

        self.view_model.load_async("noises", load_noisy_takes, lambda result: self._show_takes(*result))
        self.classifier_card.refresh_summary()

    def _show_takes(self, takes: list[NoisyTake], names: list[str]) -> None:
        ids, selected_id = (
            [noisy_take.take.id for noisy_take in takes],
            self.current_take.take.id if self.current_take else None,
        )
        self.takes, self._custom_labels = takes, names
        self.row_list.show_rows([self._create_row(noisy_take) for noisy_take in takes], translate("No retests."))
        self._update_label_options()
        for widget in (
            self.confirm_button,
            self.label_choice,
            self.label_field,
            self.play_noise_button,
            self.play_take_button,
        ):
            widget.setEnabled(bool(takes))
        first_unlabelled = next((index for index, noisy_take in enumerate(takes) if not noisy_take.user_label), 0)
        if takes:
            self._select_row(ids.index(selected_id) if selected_id in ids else first_unlabelled)
        else:
            self.view_model.worker.discard_job("noise spectrogram")
            self._content_stack.setCurrentIndex(0)

    def _update_label_options(self) -> None:
        names = dict.fromkeys([*EVENT_KINDS, *self._custom_labels, UNKNOWN])
        self.label_choice.set_options(((name, get_noise_name(name)) for name in names), None)

    def _create_row(self, noisy_take: NoisyTake) -> Row:
        detail = translate("{time} · predicted: {name}").format(
            time=format_local_time(noisy_take.take.time), name=get_noise_name(noisy_take.predicted_class)
        )
        return Row(
            noisy_take.take.serial,
            detail,
            get_noise_name(noisy_take.user_label) if noisy_take.user_label else "",
            theme.GOOD,
        )

    def _select_row(self, index: int) -> None:
        self.playback_bar.stop()
        self.row_list.highlight_row(index)
        self.plot.image.clear()  # a stale spectrogram could cause a wrong label
        self._content_stack.setCurrentWidget(self.plot)
        self.view_model.worker.submit_job(
            partial(compute_noise_spectrogram, self.takes[index].take.path),
            self.plot.show_spectrogram,
            lambda error: self.plot.show_hint(translate(str(error))),
            replacement_key="noise spectrogram",
        )

    def _play_audio(self, button: KeyButton, load_samples: Callable[[Path], Sound]) -> None:
        self.playback_bar.play_sound(
            button, partial(load_samples, self.current_take.take.path) if self.current_take else None
        )

    def _save_noise_label(self, name: str | None) -> None:
        def on_saved(take_id: str, saved_label: str | None) -> None:
            self._custom_labels += [saved_label] if saved_label else []
            self._update_label_options()
            for index, other in enumerate(self.takes):
                if other.take.id == take_id:
                    self.takes[index] = replace(other, user_label=saved_label)
                    self.row_list.replace_row(index, self._create_row(self.takes[index]))

        view_model, noisy_take = self.view_model, self.current_take
        if noisy_take is None or (name is None and noisy_take.user_label is None):
            return
        view_model.worker.submit_job(
            partial(set_noise_label, view_model.store, noisy_take.take, name, view_model.user_name),
            partial(on_saved, noisy_take.take.id),
            view_model.context.show_error,
        )
        self.label_field.clear()
        self.setFocus()
        if name is not None:
            self.row_list.move_selection(1)


def _load_noisy_recording(path: Path) -> Sound:
    return load_audio(path, read_noisy_step_index(path), residual=False)
