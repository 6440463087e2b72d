"""The production lot of each recipe, saved in the window's settings."""

import json
from contextlib import suppress

from PySide6.QtCore import QSettings

LOTS_KEY = "lots"  # a JSON object, by recipe name
LEGACY_LOT_KEY = "lot"


class LotSettings:
    """A lot applies only to the recipe that was selected when it was entered."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings
        self._lot_by_recipe: dict[str, str] = {}
        with suppress(ValueError, AttributeError):  # the setting is missing or corrupt
            saved_lots = json.loads(str(settings.value(LOTS_KEY, "", str)))
            self._lot_by_recipe = {name: str(lot) for name, lot in saved_lots.items()}
        if legacy_lot := str(settings.value(LEGACY_LOT_KEY, "", str)):
            self.set_lot(str(settings.value("recipe", "", str)), legacy_lot)
            settings.remove(LEGACY_LOT_KEY)

    def get_lot(self, recipe_name: str) -> str:
        return self._lot_by_recipe.get(recipe_name, "")

    def set_lot(self, recipe_name: str, lot: str) -> None:
        self._lot_by_recipe[recipe_name] = lot
        self._settings.setValue(LOTS_KEY, json.dumps({name: lot for name, lot in self._lot_by_recipe.items() if lot}))
