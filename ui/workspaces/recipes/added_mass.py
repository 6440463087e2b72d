"""Thiele/Small parameters: electrical from one trial, and mechanical from further trials with added mass."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from station.analysis.added_mass import compute_mechanical_parameters
from station.common.errors import StationError
from station.common.keys import to_dict
from station.recipe_editing.trial import Trial, find_peak_error, get_resonance
from ui.core.language.messages import translate
from ui.widgets.basic import Text, make_row
from ui.widgets.forms import create_button
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.fields import make_number_row, parse_number
from ui.workspaces.recipes.form import Form, make_heading, make_note
from ui.workspaces.recipes.trial_runner import TrialRunner

ELECTRICAL_PARAMETERS = {
    "re_ohm": ("Re", "Ω"),
    "fs_hz": ("fs", "Hz"),
    "qms": ("Qms", ""),
    "qes": ("Qes", ""),
    "qts": ("Qts", ""),
}
MECHANICAL_PARAMETERS = {
    "mms_g": ("Mms", "g"),
    "bl_tm": ("Bl", "Tm"),
    "cms_mm_per_n": ("Cms", "mm/N"),
    "rms_kg_s": ("Rms", "kg/s"),
}


class AddedMassForm(Form):
    def __init__(self, draft: RecipeEditModel, trials: TrialRunner) -> None:
        mass_edit, mass_row = make_number_row(translate("Added mass"), "g")
        button = create_button(translate("Measure with this mass"), lambda: trials.start_trial(self._parse_mass_g()))
        series_label, error_label = make_note(), Text(role="warning", wrap=True)
        value_labels = {key: Text() for key in ELECTRICAL_PARAMETERS | MECHANICAL_PARAMETERS}
        super().__init__(
            draft,
            make_heading(translate("1. Without added mass"), first=True),
            make_note(translate("Measure the driver in free air, at a low level.")),
            _build_table(ELECTRICAL_PARAMETERS, value_labels),
            make_heading(translate("2. With added mass")),
            make_note(translate("Attach putty of about the cone's mass. A second mass improves the fit.")),
            mass_row,
            make_row(button),
            series_label,
            error_label,
            _build_table(MECHANICAL_PARAMETERS, value_labels),
            curves=["impedance"],
        )
        self.mass_edit, self.measure_button, self.value_labels, self.error_label, self._series_label = (
            mass_edit,
            button,
            value_labels,
            error_label,
            series_label,
        )
        self._trials = trials
        self._unloaded_trial: Trial | None = None
        self._trials_by_mass_g: dict[float, Trial] = {}
        mass_edit.textEdited.connect(self.refresh_view)
        trials.changed.connect(self.refresh_view)

    def refresh_view(self) -> None:
        if not self.isVisible():
            return
        last_trial = self._trials.last_trial
        if last_trial and self._unloaded_trial and last_trial.stimulus != self._unloaded_trial.stimulus:
            self._unloaded_trial, self._trials_by_mass_g = None, {}
        if last_trial and last_trial.added_mass_g:
            self._trials_by_mass_g[last_trial.added_mass_g] = last_trial
        elif last_trial is not self._unloaded_trial:
            self._unloaded_trial, self._trials_by_mass_g = last_trial, {}
        unloaded_resonance = get_resonance(self._unloaded_trial)
        loaded_resonances = [
            (mass_g, resonance)
            for mass_g, trial in self._trials_by_mass_g.items()
            if (resonance := get_resonance(trial))
        ]
        values, error_text = unloaded_resonance.values if unloaded_resonance else {}, ""
        if peak_error := find_peak_error(last_trial):
            error_text = translate(str(peak_error))
        elif last_trial and last_trial.measurement.impedance and not get_resonance(last_trial):
            error_text = translate("The impedance shows no complete resonance. Start the sweep two octaves below it.")
        elif unloaded_resonance and loaded_resonances:
            try:
                values |= to_dict(compute_mechanical_parameters(unloaded_resonance, loaded_resonances))
            except StationError as error:
                error_text = " ".join(
                    (translate(str(error)), translate("Measuring without added mass restarts the series."))
                )
        for key, (_, unit) in (ELECTRICAL_PARAMETERS | MECHANICAL_PARAMETERS).items():
            self.value_labels[key].setText(f"{values[key]:#.3g}".rstrip(".") + f" {unit}" if key in values else "–")
        self._series_label.show_text(
            "\n".join(f"+{mass_g:g} g: fs {resonance.fs_hz:.1f} Hz" for mass_g, resonance in loaded_resonances)
        )
        self.error_label.show_text(error_text)
        self.measure_button.setEnabled(
            bool(unloaded_resonance and self._parse_mass_g() and not self._trials.is_running)
        )

    def _parse_mass_g(self) -> float:
        mass_g = parse_number(self.mass_edit.text())
        return mass_g if isinstance(mass_g, float) and mass_g > 0 else 0


def _build_table(parameters: dict[str, tuple[str, str]], value_labels: dict[str, Text]) -> QGridLayout:
    grid = QGridLayout()
    for index, (key, (title, _)) in enumerate(parameters.items()):
        row, pair_index = divmod(index, 2)
        value_labels[key].setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        grid.addWidget(Text(title, "muted"), row, 2 * pair_index)
        grid.addWidget(value_labels[key], row, 2 * pair_index + 1)
        grid.setColumnStretch(2 * pair_index + 1, 1)
    return grid
