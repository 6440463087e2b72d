"""The selection of one of a step's sensitivity bands, and the buttons that add and remove a band."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox

from station.domain.check_limits import MAX_SENSITIVITY_BANDS
from station.recipe_editing.limit_values import list_bands
from station.recipe_editing.recipe_values import Values
from ui.core.language.messages import translate
from ui.widgets.basic import STRETCH, make_column, make_row
from ui.widgets.forms import create_button
from ui.workspaces.recipes.edit_model import RecipeEditModel
from ui.workspaces.recipes.fields import Field, format_number


class BandSelector(Field):
    """Selects the band that `band_fields` edit."""

    def __init__(self, draft: RecipeEditModel, band_fields: Sequence[Field]) -> None:
        super().__init__(draft, "checks.sensitivity", "")
        self._band_fields, self._band_index = band_fields, 0
        self.band_list = QComboBox()
        self.band_list.setAccessibleName(translate("Band"))
        self.band_list.activated.connect(self.select_band)
        self.add_button = create_button(translate("Add band"), self._add_band)
        self.remove_button = create_button(translate("Remove band"), self._remove_band)
        buttons = make_row(self.add_button, self.remove_button, STRETCH, gap=6)
        self.setLayout(make_column(buttons, self.band_list, self.error_label, gap=6))

    @property
    def _bands(self) -> list[Values]:
        return list_bands(self.draft.get_value(*self.key))

    def select_band(self, index: int) -> None:
        self._band_index = index
        self.draft.changed.emit()  # the errors belong to other fields now

    def redirect_fields(self) -> None:
        """Point the fields' keys at the selected band. Call it before the form assigns errors to its fields."""
        self._band_index = max(min(self._band_index, len(self._bands) - 1), 0)
        band_key = [str(self._band_index + 1)] if isinstance(self.draft.get_value(*self.key), list) else []
        for field in self._band_fields:
            field.key = (*self.key, *band_key, field.key[-1])

    def refresh_view(self) -> None:
        bands = self._bands
        self.band_list.clear()
        for band in bands:
            start_hz, stop_hz = (format_number(band.get(key)) or "?" for key in ("start_hz", "stop_hz"))
            self.band_list.addItem(f"{start_hz}–{stop_hz} Hz")
        self.band_list.setCurrentIndex(self._band_index)
        for widget in (self.band_list, self.remove_button):
            widget.setVisible(len(bands) > 1)
        self.add_button.setEnabled(len(bands) < MAX_SENSITIVITY_BANDS)

    def _add_band(self) -> None:
        self._band_index = len(self._bands)
        self.draft.set_values({self.key: [*self._bands, {}]})

    def _remove_band(self) -> None:
        bands = [band for index, band in enumerate(self._bands) if index != self._band_index]
        self.draft.set_values({self.key: bands if len(bands) > 1 else bands[0]})
