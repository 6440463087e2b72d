"""The options of a limit that apply to all of its grades: floating, percent and smoothing."""

from typing import get_args

from PySide6.QtWidgets import QComboBox

from station.domain.check_limits import Mask, Range, Smoothing
from station.recipe_editing.limit_values import convert_limit_unit, list_check_keys, parse_limits
from station.recipe_editing.mask_points import convert_mask
from station.recipe_editing.recipe_values import Key, Values
from ui.core.language.messages import translate
from ui.widgets.basic import Text, make_column, make_row
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.fields import Field, Switch
from ui.workspaces.recipes.trial_runner import TrialRunner

SMOOTHINGS: tuple[str, ...] = get_args(Smoothing)


class ConversionSwitch(Switch):
    """Toggles how a check's limits are expressed, and converts them so that they keep their meaning."""

    def convert_limit(self, limit: Mask | Range, checked: bool) -> Values:
        raise NotImplementedError

    def _on_toggled(self, checked: bool) -> None:
        name, option = self.key[-2:]
        changes: dict[Key, object] = {}
        for key in list_check_keys(self.draft.values, name):
            changes[*key, option] = checked
            if isinstance(limit := parse_limits(self.draft.values, key).enabled.get(name), Mask | Range):
                is_converted = getattr(limit, option) == checked
                values = {} if is_converted else self.convert_limit(limit, checked)
                changes |= {(*key, entry): value for entry, value in values.items()}
        self.draft.set_values(changes)


class FloatingSwitch(ConversionSwitch):
    def __init__(self, draft: RecipeEditModel, trials: TrialRunner) -> None:
        super().__init__(draft, "checks.response.floating", translate("Floating (relative to mean level)"))
        self._trials = trials

    def convert_limit(self, limit: Mask | Range, checked: bool) -> Values:
        assert isinstance(limit, Mask)  # the response has a mask
        trial = self._trials.current_trial
        return convert_mask(limit, trial.measurement if trial else None, floating=checked)


class PercentSwitch(ConversionSwitch):
    def __init__(self, draft: RecipeEditModel, name: str) -> None:
        super().__init__(draft, f"checks.{name}.percent", translate("In percent instead of dB"))

    def convert_limit(self, limit: Mask | Range, checked: bool) -> Values:
        return convert_limit_unit(limit, percent=checked)


class SmoothingField(Field):
    def __init__(self, draft: RecipeEditModel, name: str) -> None:
        super().__init__(draft, f"checks.{name}.smoothing", translate("Smoothing"))
        self.combo_box = QComboBox()
        self.combo_box.setAccessibleName(self.label)
        self.combo_box.addItem(translate("none"))
        self.combo_box.addItems([translate("{fraction} octave").format(fraction=text) for text in SMOOTHINGS[1:]])
        self.combo_box.activated.connect(self.select_smoothing)
        caption = Text(self.label)
        self.setLayout(make_column(make_row(caption, self.combo_box, grow=caption), self.error_label, gap=3))

    def refresh_view(self) -> None:
        self.combo_box.setCurrentIndex(SMOOTHINGS.index(self.draft.get_value(*self.key) or SMOOTHINGS[0]))

    def select_smoothing(self, index: int) -> None:
        keys = list_check_keys(self.draft.values, self.key[-2])
        self.draft.set_values({(*key, "smoothing"): SMOOTHINGS[index] if index else None for key in keys})
