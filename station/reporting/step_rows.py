"""The results of a sequence's steps, as stored in the `steps` column of qa_takes."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from station.common.keys import from_dict, key, to_dict
from station.domain.verdict import Verdict


class StepMetric(StrEnum):
    REACHED = "reached"  # units whose first valid test played the step
    SKIPPED = "skipped"  # units whose first valid test stopped before it
    FAILED = "failed"  # units whose first failed test failed in it
    RETESTS = "retests"  # invalid takes
    FALSE_ALARMS = "false_alarms"


@dataclass(frozen=True, slots=True)
class StepRow:
    name: str = field(metadata=key("name"))
    verdict: str | None = field(default=None, metadata=key("verdict"))  # a Verdict; None if the step was skipped
    score: float | None = field(default=None, metadata=key("score"))
    baseline_score: float | None = field(default=None, metadata=key("baseline_score"))  # of the step's judge
    codes: tuple[str, ...] = field(default=(), metadata=key("codes"))  # of its reasons


def serialize_steps(steps: Iterable[StepRow]) -> str:
    return json.dumps(list(map(to_dict, steps)), ensure_ascii=False)


def parse_steps(text: str | None) -> tuple[StepRow, ...]:
    """Return the steps in playing order. A take of a one-step recipe has none."""
    if not text:
        return ()
    return tuple(from_dict(StepRow, step | {"codes": tuple(step["codes"])}) for step in json.loads(text))


def list_invalid_step_names(steps: Iterable[StepRow]) -> list[str]:
    """A run that failed in one step can be invalid in another, whose values are then not measurements of the unit."""
    return [step.name for step in steps if step.verdict == Verdict.RETEST]
