"""Disagreements between a shadow judge and the line's verdicts."""

from dataclasses import dataclass

from calibration.message import Message
from station.domain.recipe import Recipe
from station.domain.verdict import Label, Verdict
from station.store.judges import SHADOWED
from station.store.store import Store
from station.store.takes import TakeSummary
from station.training.take_queries import list_valid_takes


@dataclass(frozen=True)
class ShadowRun:
    version: int
    unit_count: int  # each unit is represented by its last valid take
    disagreements: list[TakeSummary]  # newest first

    def count_shadow_verdicts(self, verdict: Verdict) -> int:
        return sum(_get_outcome(take.shadow_verdict) == verdict for take in self.disagreements)

    @property
    def shadow_correct_count(self) -> int:
        return sum(
            _label_confirms_verdict(take.label, _get_outcome(take.shadow_verdict)) for take in self.disagreements
        )

    @property
    def active_correct_count(self) -> int:
        return sum(_label_confirms_verdict(take.label, take.verdict) for take in self.disagreements)

    @property
    def unverified_count(self) -> int:
        return sum(not take.label for take in self.disagreements)


def summarise_shadow_run(
    store: Store, recipe: Recipe, version: int | None = None, *, simulated: bool
) -> ShadowRun | None:
    """Summarise the run of `version`, by default the current or last shadow judge. Return None if there is none."""
    history = reversed(store.judges.list_history(recipe.name, simulated=simulated))
    shadow_versions = (event.details["version"] for event in history if event.kind == SHADOWED)
    version = version or next(filter(None, shadow_versions), None)
    if version is None:
        return None
    last_takes: dict[str, TakeSummary] = {}
    for take in reversed(list_valid_takes(store, recipe, simulated=simulated, shadow_version=version)):
        if take.shadow_verdict:
            last_takes.setdefault(take.serial, take)
    return ShadowRun(version, len(last_takes), [take for take in last_takes.values() if has_shadow_disagreement(take)])


def has_shadow_disagreement(take: TakeSummary) -> bool:
    return take.shadow_verdict is not None and _get_outcome(take.shadow_verdict) != _get_outcome(take.verdict)


def format_shadow_disagreement(take: TakeSummary) -> str:
    return Message(
        t"Line verdict: {take.verdict:t}. Verdict of shadow judge {take.shadow_version}: {take.shadow_verdict:t}."
    )


def _get_outcome(verdict: str | None) -> str | None:
    """Return PASS for UNJUDGED, as no step rejected the unit, and otherwise `verdict`.

    A shadow's verdict is UNJUDGED if it has no judge for a step, or passes the step at which the line stopped.
    """
    return Verdict.PASS if verdict == Verdict.UNJUDGED else verdict


def _label_confirms_verdict(label: str | None, verdict: str | None) -> bool:
    return (label, verdict) in ((Label.GOOD, Verdict.PASS), (Label.BAD, Verdict.FAIL))
