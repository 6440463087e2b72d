"""Store queries for the takes and judges of a recipe."""

from collections.abc import Iterator
from contextlib import suppress

from station.common.errors import StationError
from station.domain.recipe import Recipe
from station.domain.step import Step
from station.domain.stimuli import describe_stimulus
from station.domain.verdict import Verdict
from station.store.judge_file import StoredJudge
from station.store.record import Purpose, StoredTake
from station.store.store import Store
from station.store.takes import TakeFilter, TakeSummary


def has_units(store: Store, recipe: Recipe, *, simulated: bool) -> bool:
    return any(
        store.takes.find_latest_take(TakeFilter(recipe=recipe.name, simulated=simulated, purpose=purpose))
        for purpose in (Purpose.TESTED, Purpose.IMPORTED)
    )


def has_only_simulated_units(store: Store, recipe: Recipe) -> bool:
    """Return whether the recipe has simulated units and no real ones. Real units take precedence."""
    return not has_units(store, recipe, simulated=False) and has_units(store, recipe, simulated=True)


def list_stimuli(recipe: Recipe) -> tuple[str, ...]:
    return tuple(describe_stimulus(step.stimulus) for step in recipe.steps)


def select_judged_steps(recipe: Recipe, step_name: str | None = None) -> list[Step]:
    """Return the steps that expect a judge, or only `step_name`. Raises StationError if there is none."""
    if not (steps := [step for step in recipe.steps if step.judge.enabled]):
        raise StationError(
            t"'{recipe.name}' needs no judge: {'judge.enabled'} is false in every step, so its checks alone decide."
        )
    if not (selected := [step for step in steps if step_name in (None, step.name)]):
        names = ", ".join(step.name for step in steps)
        raise StationError(t"'{recipe.name}' has no step '{step_name}' with a judge. Select one of: {names}.")
    return selected


def list_valid_takes(
    store: Store, recipe: Recipe, *, simulated: bool, shadow_version: int | None = None
) -> list[TakeSummary]:
    """Return the takes with any of the recipe's stimuli, oldest first, except invalid takes and check runs."""
    take_filter = TakeFilter(
        recipe=recipe.name, stimuli=list_stimuli(recipe), simulated=simulated, shadow_version=shadow_version
    )
    return [
        take
        for take in store.takes.list_summaries(take_filter)
        if take.verdict != Verdict.RETEST and take.purpose != Purpose.CHECK
    ]


def list_unit_takes(store: Store, recipe: Recipe, serial: str) -> list[StoredTake]:
    """Return a unit's takes, oldest first, except check runs. Real takes hide simulated ones with the same serial."""
    takes = [
        take
        for take in store.takes.find_takes(TakeFilter(recipe=recipe.name, serial=serial))
        if take.purpose is not Purpose.CHECK
    ]
    return [take for take in takes if not take.simulated] or takes


def get_last_valid_take(takes: list[StoredTake]) -> StoredTake:
    """Return the last valid take, or else the last take. Earlier takes may predate a repair."""
    return next((take for take in reversed(takes) if take.decision.verdict is not Verdict.RETEST), takes[-1])


def find_take(store: Store, recipe: Recipe, serial_or_id: str) -> StoredTake:
    if takes := list_unit_takes(store, recipe, serial_or_id):
        return get_last_valid_take(takes)
    if take := store.takes.find_latest_take(TakeFilter(id=serial_or_id, recipe=recipe.name)):
        return take
    raise StationError(t"No unit of '{recipe.name}' has the serial or measurement id {serial_or_id}.")


def load_active_judge(store: Store, recipe: Recipe, *, simulated: bool) -> StoredJudge | None:
    """Return the active version, or None if it is absent or unusable, so that it never blocks its replacement."""
    with suppress(StationError):
        return store.judges.load_deployed_judges(recipe, simulated=simulated).active
    return None


def iter_judges(store: Store, recipe: Recipe, *, simulated: bool) -> Iterator[StoredJudge]:
    """Yield the recipe's judges, newest first. Corrupt files are skipped; `buzzline verify` reports them."""
    for version in reversed(store.judges.list_versions(recipe.name)):
        with suppress(StationError):
            if (stored := store.judges.load_judge(recipe.name, version)).simulated == simulated:
                yield stored
