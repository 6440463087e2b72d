"""Lookup of the judge that scored one step of a stored test run."""

from station.judge.core.model import Judge
from station.store.store import Store


def load_step_judge(
    store: Store, recipe_name: str, recipe_version: int | None, judge_version: int, step_name: str | None
) -> Judge | None:
    """`step_name` is None in a one-step recipe. Raise StationError if a file is missing or corrupt."""
    stored = store.judges.load_judge(recipe_name, judge_version)
    if step_name is None and len(stored.judges) == 1:
        return stored.judges[0]
    if recipe_version is None:
        return None
    recipe = store.recipes.load_version(recipe_name, recipe_version)
    return stored.find_judge(recipe.steps[0] if step_name is None else recipe.get_step(step_name))
