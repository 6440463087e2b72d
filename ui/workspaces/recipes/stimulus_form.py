"""The form for the product's name and the selected step's sweep or tone."""

from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from station.domain.step import DEFAULT_PAUSE_S
from station.domain.stimuli import Sweep
from station.recipe_editing.initial_limits import clip_checks_to_sweep
from station.recipe_editing.recipe_values import Key, Values
from station.recipe_editing.sweep_advice import get_sweep_advice
from ui.core.language.messages import translate
from ui.core.theme import set_role
from ui.widgets.basic import STRETCH, make_column, make_row
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.fields import ConditionalGroup, JudgeSwitch, NumberField, TextField
from ui.workspaces.recipes.form import Form, make_heading, make_note
from ui.workspaces.recipes.level_profile import build_profile_group


def build_stimulus_form(draft: RecipeEditModel) -> Form:
    def is_sequence() -> bool:
        return "steps" in draft.recipe_values

    start_advice = translate(
        "Start an octave or two below the resonance, where excursion is highest and rub occurs first."
    )
    return Form(
        draft,
        ConditionalGroup(draft, lambda: not is_sequence(), *build_product_fields(draft)),
        ConditionalGroup(draft, is_sequence, TextField(draft, "step.name", translate("Step name"))),
        ConditionalGroup(
            draft,
            lambda: not draft.is_tone,
            make_heading(translate("Sweep")),
            NumberField(draft, "sweep.start_hz", translate("Start", "frequency"), "Hz"),
            NumberField(draft, "sweep.stop_hz", translate("Stop", "frequency"), "Hz"),
            FallingCheckBox(draft),
            ClipLimitsButton(draft),
            NumberField(draft, "sweep.duration_s", translate("Duration"), "s"),
            SweepAdvicePanel(draft),
            *_build_level_fields(draft, "sweep"),
            build_profile_group(draft),
        ),
        ConditionalGroup(
            draft,
            lambda: draft.is_tone,
            make_heading(translate("Tone")),
            make_note(translate("For air leaks, use a frequency at or below the resonance, at a high level.")),
            NumberField(draft, "tone.frequency_hz", translate("Frequency"), "Hz"),
            NumberField(draft, "tone.duration_s", translate("Duration"), "s"),
            *_build_level_fields(draft, "tone"),
        ),
        ConditionalGroup(
            draft,
            is_sequence,
            NumberField(draft, "step.pause_s", translate("Pause before the next step"), "s", f"{DEFAULT_PAUSE_S:g}"),
            JudgeSwitch(draft),
            make_heading(translate("All steps")),
        ),
        ConditionalGroup(
            draft,
            lambda: not draft.is_asynchronous,
            NumberField(draft, "cycle.max_level_vrms", translate("Maximum voltage"), "V RMS", translate("none")),
        ),
        ConditionalGroup(
            draft,
            lambda: draft.is_tone,
            NumberField(draft, "tone.sample_rate_hz", translate("Sample rate"), "Hz", "48000"),
        ),
        ConditionalGroup(
            draft,
            lambda: not draft.is_tone,
            NumberField(draft, "sweep.sample_rate_hz", translate("Sample rate"), "Hz", "48000"),
        ),
        ConditionalGroup(draft, lambda: not (draft.is_tone or is_sequence()), make_note(start_advice)),
    )


def _build_level_fields(draft: RecipeEditModel, table: str) -> list[QWidget]:
    label = translate("Level", "voltage")
    volts_field = NumberField(draft, f"{table}.level_vrms", label, "V RMS")
    dbfs_field = NumberField(draft, f"{table}.level_dbfs", label, "dB FS")
    return [
        ConditionalGroup(draft, lambda: not draft.is_asynchronous, volts_field),
        ConditionalGroup(draft, lambda: draft.is_asynchronous, dbfs_field),
    ]


def build_product_fields(draft: RecipeEditModel) -> list[QWidget]:
    return [
        make_heading(translate("Product"), first=True),
        TextField(draft, "name", translate("Name"), translate("For example, the part number")),
        TextField(draft, "description", translate("Description")),
    ]


class FallingCheckBox(QCheckBox):
    """Swaps the sweep's start and stop."""

    def __init__(self, draft: RecipeEditModel) -> None:
        super().__init__(translate("Falling, from high to low"))
        self._draft = draft
        self.clicked.connect(self._swap_frequencies)
        draft.changed.connect(self._refresh_view)
        self._refresh_view()

    def _get_frequencies(self) -> tuple[float, float] | None:
        match self._draft.get_value("sweep"):
            case {"start_hz": int() | float() as start_hz, "stop_hz": int() | float() as stop_hz} if (
                start_hz != stop_hz
            ):
                return start_hz, stop_hz
        return None

    def _refresh_view(self) -> None:
        frequencies = self._get_frequencies()
        self.setEnabled(frequencies is not None)
        self.setChecked(frequencies is not None and frequencies[0] > frequencies[1])

    def _swap_frequencies(self) -> None:
        if frequencies := self._get_frequencies():
            self._draft.set_values({("sweep", "start_hz"): frequencies[1], ("sweep", "stop_hz"): frequencies[0]})


class ClipLimitsButton(QPushButton):
    """Visible only while a limit extends beyond the sweep."""

    def __init__(self, draft: RecipeEditModel) -> None:
        super().__init__(translate("Clip the limits to this sweep"))
        self._draft = draft
        self.hide()
        self.clicked.connect(lambda: draft.set_values(self._get_clipped_checks()))
        draft.changed.connect(lambda: self.setVisible(bool(draft.errors and self._get_clipped_checks())))

    def _get_clipped_checks(self) -> dict[Key, Values | list[Values] | None]:
        sweep = self._draft.stimulus
        return clip_checks_to_sweep(self._draft.values, sweep) if isinstance(sweep, Sweep) else {}


class SweepAdvicePanel(QWidget):
    def __init__(self, draft: RecipeEditModel) -> None:
        super().__init__()
        self._draft = draft
        self._duration_s = 0.0
        self.text, self.apply_button = make_note(), QPushButton()
        self.setLayout(make_column(self.text, make_row(self.apply_button, STRETCH), gap=6))
        self.apply_button.clicked.connect(lambda: draft.set_values({("sweep", "duration_s"): self._duration_s}))
        draft.changed.connect(self._refresh_view)
        self.hide()

    def _refresh_view(self) -> None:
        sweep = self._draft.stimulus
        advice = get_sweep_advice(sweep) if isinstance(sweep, Sweep) else None
        self.setHidden(advice is None)
        if advice:
            self._duration_s = advice.duration_s
            self.text.setText(translate(advice.text))
            set_role(self.text, "warning" if advice.is_severe else "muted")
            self.apply_button.setText(translate("Use {seconds:g} s").format(seconds=advice.duration_s))
