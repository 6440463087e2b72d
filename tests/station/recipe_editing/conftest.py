import numpy as np
import pytest

from station.domain.recipe_file import dump_recipe, validate_recipe
from station.judge.core.model import Judge, Method
from station.recipe_editing.recipe_values import apply_settings


def modify_recipe(recipe, *settings):
    return validate_recipe(apply_settings(dump_recipe(recipe), settings), "")


def make_small_judge(recipe, **arrays):
    """Return a minimal judge for storage and transfer tests. It cannot classify takes."""
    arrays = {"calibration_db": np.array([134.0]), "net/weights": np.arange(6, dtype="f4").reshape(2, 3)} | arrays
    return Judge(Method.LIMITS, recipe.sweep, 0.4, arrays, {"curve_units": {"response": "dB SPL"}})


@pytest.fixture
def store_with_judge(store, phone):
    store.register_recipe(phone)
    store.judges.activate_judge(
        phone, store.judges.add_judge("phone", make_small_judge(phone), simulated=False).version
    )
    return store
