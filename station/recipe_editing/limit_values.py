"""The limits of a draft recipe: their grades, sensitivity bands and units. `view` is the view of one step."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from station.checks.compared_curves import db_to_percent, percent_to_db
from station.domain.check_limits import LimitSet, Mask, Range
from station.recipe_editing.recipe_values import Key, Values, get_value, replace_value
from station.recipe_editing.step_values import get_recipe_key, list_steps

ORDINARY_LIMITS: Key = ("checks",)


def parse_limits(values: Values, key: Key) -> LimitSet:
    """Return a set with only the check at `key`, validated in isolation. It is empty if that check is invalid."""
    try:
        return LimitSet.model_validate({key[-1]: get_value(values, key)})
    except ValidationError:
        return LimitSet()


def list_limit_tables(view: Values) -> list[Key]:
    """Return the key of each grade's limits, the best grade first. The last is ORDINARY_LIMITS."""
    return [*(("checks", "grades", grade) for grade in view.get("grades", ())[:-1]), ORDINARY_LIMITS]


def list_check_keys(view: Values, name: str) -> list[Key]:
    """Return the key of the check `name` in each grade that has it, the best grade first."""
    return [(*table, name) for table in list_limit_tables(view) if get_value(view, (*table, name)) is not None]


def move_grade_limits(values: Values, previous_names: Sequence[str]) -> Values:
    """Return all `values` after an edit of `grades`: a renamed grade keeps its limits, and a removed one loses them."""
    names = values.get("grades", [])
    removed, added = [n for n in previous_names if n not in names], [n for n in names if n not in previous_names]
    new_names = dict(zip(removed, added, strict=True)) if len(removed) == len(added) else {}
    for step_index in range(len(list_steps(values))):
        key = get_recipe_key(values, step_index, ("checks", "grades"))
        renamed = {new_names.get(name, name): limits for name, limits in (get_value(values, key) or {}).items()}
        values = replace_value(values, key, {name: renamed[name] for name in names[:-1] if renamed.get(name)} or None)
    return values


def list_bands(sensitivity: Values | list[Values] | None) -> list[Values]:
    return sensitivity if isinstance(sensitivity, list) else [] if sensitivity is None else [sensitivity]


def convert_limit_unit(limit: Mask | Range, *, percent: bool) -> dict[str, Any]:
    """Return the lines or bounds of `limit`, converted from dB to percent, or back."""

    def convert_value(value: float) -> float:
        return float(f"{db_to_percent(value):.4g}") if percent else round(float(percent_to_db(value)), 2)

    if isinstance(limit, Mask):
        lines = {"upper": limit.upper, "lower": limit.lower}
        return {side: [[hz, convert_value(value)] for hz, value in points] for side, points in lines.items()}
    return {
        bound: convert_value(value) for bound, value in (("min", limit.min), ("max", limit.max)) if value is not None
    }
