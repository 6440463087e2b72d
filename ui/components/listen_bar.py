"""Playback buttons for a stored take."""

import html
from contextlib import suppress
from functools import partial
from pathlib import Path

from station.common.errors import StationError
from station.domain.take import Samples
from station.store.record import StoredTake
from station.training.playback import compute_peak, load_audio, load_matching_audio, read_recorded_step
from ui.components.sound_bar import SoundBar
from ui.core.language.messages import translate
from ui.session.context import WindowContext
from ui.widgets.key_button import KeyButton


class ListenBar(SoundBar):
    """The parent workspace binds each button's key to its `click`."""

    def __init__(self, context: WindowContext, *, with_reference: bool = False) -> None:
        super().__init__(context)
        self._record: StoredTake | None = None
        self._step_index = 0
        self._reference_path: Path | None = None
        self.recording_button = KeyButton(translate("Measurement"), "F5")
        self.residual_button = KeyButton(translate("Residual"), "F6")
        self.residual_button.setToolTip(
            translate("The recording minus the sweep and its low harmonics: the defect alone, amplified")
        )
        self.reference_button = KeyButton(translate("Good unit"), "F7")
        self.reference_residual_button = KeyButton(translate("Reference residual"), "F8")
        self.build_layout(
            [self.recording_button, self.residual_button]
            + [self.reference_button, self.reference_residual_button] * with_reference
        )
        for button in self._buttons:
            button.clicked.connect(partial(self._play_take, button))
        self.show_take(None)

    def show_take(self, record: StoredTake | None) -> None:
        if record is None or self._record is None or record.id != self._record.id:
            self.select_step(0)
        self._record = record
        self._update_buttons()

    def select_step(self, step_index: int) -> None:
        """Stop playback, and make the buttons play the record's step `step_index`."""
        self.stop()
        self._step_index = step_index

    def set_reference_take(self, path: Path | None, serial: str = "") -> None:
        self._reference_path = path
        tooltip = translate("A typical good unit ({serial}), at the same gain as this one").format(
            serial=html.escape(serial)
        )
        for button in (self.reference_button, self.reference_residual_button):
            button.setToolTip(
                f"<p>{tooltip}</p>" if path else translate("No good unit is available as a reference yet.")
            )
        self._update_buttons()

    def _update_buttons(self) -> None:
        for button in self._buttons:
            has_audio = self._reference_path is not None or button in (self.recording_button, self.residual_button)
            button.setEnabled(self._record is not None and has_audio)

    def _play_take(self, button: KeyButton, *_: object) -> None:
        if self._record is None:
            self.play_sound(button, None)
            return
        load_sound = partial(
            _load_with_common_peak,
            self._record,
            self._step_index,
            self._reference_path,
            residual=button in (self.residual_button, self.reference_residual_button),
            plays_reference=button in (self.reference_button, self.reference_residual_button),
        )
        self.play_sound(button, load_sound)


def _load_with_common_peak(
    record: StoredTake, step_index: int, reference_path: Path | None, *, residual: bool, plays_reference: bool
) -> tuple[Samples, int, float]:
    """Return the step's samples and sample rate from one unit, and the peak from the other, for a common gain.

    Separate gains would make a good unit's noise as loud as a buzz.
    """
    loaders = [partial(load_audio, record.path, step_index, residual=residual)]
    if reference_path:
        step = read_recorded_step(record.path, record.decision.steps[step_index].name, step_index)
        loaders.append(partial(load_matching_audio, reference_path, step, residual=residual))
    if plays_reference:
        loaders.reverse()
    samples, rate_hz = loaders[0]()
    with suppress(StationError):
        return samples, rate_hz, max((compute_peak(load()[0]) for load in loaders[1:]), default=0)
    return samples, rate_hz, 0
