"""Saving a recipe, and its version history."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from calibration.message import Message
from station.common.errors import StationError
from station.domain.recipe import Recipe
from station.domain.recipe_file import dump_recipe, format_recipe
from station.domain.step_tables import match_steps
from station.recipe_editing.judge_changes import compute_judge_changes
from station.recipe_editing.recipe_values import Values
from station.recipe_editing.step_values import list_steps, merge_recipe_values, remove_steps
from station.store.store import RECIPE_SAVED, Store


@dataclass(frozen=True)
class RecipeVersion:
    number: int
    time: datetime | None
    user_name: str | None
    changes: tuple[str, ...]  # relative to the previous version


class SaveConflict(NamedTuple):
    """A version that was saved while a draft was being edited."""

    version: int
    recipe: Recipe
    text: str  # its TOML, with comments
    merged_values: Values  # its values, with the draft's edits applied


def merge_newer_version(store: Store, recipe: Recipe, base_values: Values) -> SaveConflict | None:
    """Merge `recipe`, which was edited from `base_values`, with a version that has been saved since.

    Return None if the latest version still equals `base_values`. Otherwise saving `recipe` would revert that version.
    """
    with suppress(StationError):  # saving replaces an unreadable version
        if versions := store.recipes.list_versions(recipe.name):
            current = store.recipes.load_version(recipe.name, versions[-1])
            if (current_values := dump_recipe(current)) != base_values:
                merged_values = merge_recipe_values(base_values, dump_recipe(recipe), current_values)
                return SaveConflict(versions[-1], current, store.recipes.read_text(recipe.name), merged_values)
    return None


def has_limits_for_another_level(saved_values: Values, values: Values) -> bool:
    """Return whether a step's level differs from the saved one, while its limits are the same."""

    def get_level(step: Values) -> object:
        stimulus = step.get("sweep") or step["tone"]
        return stimulus.get("level_vrms"), stimulus.get("level_dbfs"), stimulus.get("level_profile", [])

    saved_steps, steps = list_steps(saved_values), list_steps(values)
    return any(
        step.get("checks") == saved_steps[index].get("checks") and get_level(step) != get_level(saved_steps[index])
        for step, index in zip(steps, match_steps(saved_steps, steps), strict=True)
        if index is not None and step.get("checks")
    )


def save_recipe(
    store: Store,
    recipe: Recipe,
    template_text: str | None = None,
    *,
    may_retire: bool = False,
    user_name: str | None = None,
) -> int:
    """Save `recipe` with the comments of `template_text`.

    Return the new version number, or the latest if nothing changed.
    """
    judge_changes = compute_judge_changes(store, recipe)
    if judge_changes.leaves_unjudged and not may_retire:
        raise StationError(t"{judge_changes:t} Nothing was saved: confirm it (--retire-judge), or use a new name.")
    version = store.recipes.find_current_version(recipe)
    if version is None or (
        template_text is not None and format_recipe(recipe, template_text) != store.recipes.read_text(recipe.name)
    ):
        # Write the recipe first, so that a failed write leaves the judges unchanged.
        version = store.recipes.add_recipe(recipe, template_text, user_name)
        retired = [judge.version for judge in judge_changes.retired]
        store.events.log_event(RECIPE_SAVED, recipe.name, user_name, version=version, retired_judges=retired)
    for judge in judge_changes.shadows_ended:
        store.judges.end_shadow(recipe.name, simulated=judge.simulated, user_name=user_name)
    for judge in judge_changes.retired:
        store.judges.retire_judge(recipe.name, simulated=judge.simulated, user_name=user_name)
    for judge in judge_changes.reactivated:
        store.judges.activate_judge(recipe, judge.version, user_name)
    return version


def store_startup_recipe(store: Store, recipe: Recipe, user_name: str | None = None) -> None:
    """Store the recipe that a station starts with if its name is new. Never add a version to a stored recipe."""
    store.recipes.require_current(recipe)
    store.register_recipe(recipe, user_name)


def load_version_history(store: Store, name: str) -> list[RecipeVersion]:
    """Return the versions of recipe `name`, oldest first."""
    save_events_by_version = {
        event.details["version"]: event for event in store.events.find_events(name, [RECIPE_SAVED])
    }
    versions, previous_recipe = [], None
    for number in store.recipes.list_versions(name):
        try:
            recipe = store.recipes.load_version(name, number)
            changes = (
                tuple(diff_recipes(previous_recipe, recipe) or ["comments only"])
                if previous_recipe
                else ("first version",)
            )
            previous_recipe = recipe
        except StationError as error:
            changes = (str(error),)
        event = save_events_by_version.get(number)
        versions.append(
            RecipeVersion(number, event.time if event else None, event.user_name if event else None, changes)
        )
    return versions


def diff_recipes(before: Recipe, after: Recipe) -> list[str]:
    old, new = dump_recipe(before), dump_recipe(after)
    if not (before.listed_steps or after.listed_steps):
        return _diff_values("", old, new)
    return _diff_values("", remove_steps(old), remove_steps(new)) + _diff_steps(list_steps(old), list_steps(new))


def _diff_steps(old_steps: list[Values], new_steps: list[Values]) -> list[str]:
    matches = match_steps(old_steps, new_steps)
    lines = []
    for step, index in zip(new_steps, matches, strict=True):
        old_step = None if index is None else _add_default_judge(old_steps[index])
        lines += _diff_values(f"steps.{step['name']}", old_step, _add_default_judge(step))
    for index, step in enumerate(old_steps):
        lines += [] if index in matches else _diff_values(f"steps.{step['name']}", step, None)
    kept_indices = [index for index in matches if index is not None]
    if kept_indices != sorted(kept_indices):
        lines.append(Message(t"step order: {', '.join(step['name'] for step in new_steps)}"))
    return lines


def _add_default_judge(step: Values) -> Values:
    return step | {"judge": {"enabled": True} | step.get("judge", {})}


def _diff_values(key: str, old: Any, new: Any) -> list[str]:
    if old == new:
        return []
    if isinstance(old, dict) and isinstance(new, dict):
        prefix = f"{key}." if key else ""
        return [line for name in old | new for line in _diff_values(prefix + name, old.get(name), new.get(name))]
    if any(isinstance(value, dict | list) for value in (old, new)):
        if old is None:
            return [Message(t"{key}: added")]
        return [Message(t"{key}: removed") if new is None else Message(t"{key}: changed")]
    return [Message(t"{key}: {_format_value(old)} to {_format_value(new)}")]


def _format_value(value: Any) -> str:
    return "none" if value is None else f"{value:.12g}" if isinstance(value, float) else f"{value!r:.60}"
