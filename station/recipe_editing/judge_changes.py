"""The effect that saving a recipe has on its judges."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from calibration.message import Message, join_messages
from station.analysis.result import ANALYSIS_VERSION
from station.common.errors import StationError
from station.domain.recipe import Recipe
from station.domain.step import Step
from station.domain.step_tables import match_steps
from station.store.judge_file import StoredJudge
from station.store.store import RECIPE_SAVED, Store


@dataclass(frozen=True)
class JudgeChanges:
    """A judge version is retired when it fits no step, and reactivated when a stimulus that it fits is restored."""

    retired: tuple[StoredJudge, ...] = ()
    shadows_ended: tuple[StoredJudge, ...] = ()
    reactivated: tuple[StoredJudge, ...] = ()
    # The names of the steps that expect a judge and have none in a version that stays active
    steps_losing_judge: tuple[str, ...] = ()
    added_unjudged_steps: tuple[str, ...] = ()

    @property
    def retires_judge(self) -> bool:
        """Whether a version is retired and no other is reactivated."""
        return bool({judge.simulated for judge in self.retired} - {judge.simulated for judge in self.reactivated})

    @property
    def leaves_unjudged(self) -> bool:
        return self.retires_judge or bool(self.steps_losing_judge)

    def __str__(self) -> str:
        clauses = [
            *(Message(t"retires {_format_judge_name(judge):t}") for judge in self.retired),
            *(Message(t"ends the shadow run of {_format_judge_name(judge):t}") for judge in self.shadows_ended),
            *(Message(t"reactivates {_format_judge_name(judge):t}") for judge in self.reactivated),
        ]
        sentences: list[str] = [Message(t"Saving this stimulus {join_messages(' and ', clauses)}.")] if clauses else []
        if self.retires_judge:
            sentences.append(
                "Rub and buzz is then not judged until a judge is trained on units tested with the new stimulus."
            )
        if names := _format_step_names(self.steps_losing_judge):
            sentences.append(Message(t"Steps that lose their judge: {names}. The other steps keep theirs."))
        if names := _format_step_names(self.added_unjudged_steps):
            sentences.append(Message(t"Steps that have no judge yet: {names}."))
        if self.steps_losing_judge or self.added_unjudged_steps:
            sentences.append("No unit passes until they are trained.")
        return join_messages(" ", sentences) if sentences else ""


def compute_judge_changes(store: Store, recipe: Recipe) -> JudgeChanges:
    retired, shadows_ended, reactivated = [], [], []
    had_judge_by_name: dict[str, bool] = {}
    for simulated in (False, True):
        active, shadow = (
            store.judges.load_judge(recipe.name, version) if version else None
            for version in store.judges.get_deployed_versions(recipe.name, simulated=simulated)
        )
        if shadow and not shadow.fits_recipe(recipe):
            shadows_ended.append(shadow)
        if active and active.fits_recipe(recipe):
            had_judge_by_name = _find_newly_unjudged_steps(store, recipe, active) | had_judge_by_name
            continue
        retired += [active] if active else []
        candidates = [stored for stored in _find_reactivatable_judges(store, recipe) if stored.simulated == simulated]
        reactivated += candidates[-1:]
    return JudgeChanges(
        tuple(retired),
        tuple(shadows_ended),
        tuple(reactivated),
        tuple(name for name, had_judge in had_judge_by_name.items() if had_judge),
        tuple(name for name, had_judge in had_judge_by_name.items() if not had_judge),
    )


def _find_newly_unjudged_steps(store: Store, recipe: Recipe, active: StoredJudge) -> dict[str, bool]:
    """Return, by name, whether each step that the save leaves without a judge has one in the saved version."""
    saved_steps: Sequence[Step] = ()
    with suppress(StationError):  # saving replaces an unreadable version
        saved_steps = store.recipes.load_current_recipe(recipe.name).steps
    old_values, new_values = (
        [step.model_dump(exclude_none=True) for step in steps] for steps in (saved_steps, recipe.steps)
    )
    had_judge_by_name = {}
    for step, index in zip(recipe.steps, match_steps(old_values, new_values), strict=True):
        expected_judge = index is not None and saved_steps[index].judge.enabled
        had_judge = index is not None and active.find_judge(saved_steps[index]) is not None
        if step.judge.enabled and not active.find_judge(step) and (had_judge or not expected_judge):
            had_judge_by_name[step.name] = had_judge
    return had_judge_by_name


def _find_reactivatable_judges(store: Store, recipe: Recipe) -> list[StoredJudge]:
    """Return the versions that fit a step, and that a save retired since the recipe last had that step's stimulus.

    The oldest is first. Manually retired versions are excluded.
    """
    restored_steps, judges = list(recipe.steps), []
    for event in reversed(store.events.find_events(recipe.name, [RECIPE_SAVED])):
        try:
            saved_steps = store.recipes.load_version(recipe.name, event.details["version"]).steps
        except StationError:
            return []
        restored_steps = [step for step in restored_steps if all(step.stimulus != old.stimulus for old in saved_steps)]
        if not restored_steps:
            break
        for version in event.details.get("retired_judges", []):
            stored = store.judges.load_judge(recipe.name, version)
            if {judge.analysis_version for judge in map(stored.find_judge, restored_steps) if judge} == {
                ANALYSIS_VERSION
            }:
                judges.append(stored)
    return judges[::-1]


def _format_judge_name(judge: StoredJudge) -> str:
    return Message(t"judge {judge.version} (simulated units)") if judge.simulated else Message(t"judge {judge.version}")


def _format_step_names(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
