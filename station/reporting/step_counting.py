"""The rules that attribute a sequence's fails, retests and false alarms to its steps. docs/rates.md describes them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from station.domain.verdict import UNKNOWN, Label, Verdict
from station.reporting.schema import Row
from station.reporting.step_rows import StepMetric, StepRow, parse_steps
from station.reporting.topics import TallyIncrement, Topic, build_step_topic
from station.store.record import Purpose


def count_steps(takes: Sequence[Row], run_increments: Iterable[TallyIncrement]) -> Iterator[TallyIncrement]:
    """Yield the steps' increments of one unit. The unit's columns must be set in `takes`."""
    steps_by_take = {take["id"]: parse_steps(take["steps"]) for take in takes}
    for take, topic, name, value in run_increments:
        step_names = list_responsible_steps(steps_by_take[take["id"]], topic, name)
        for step_name in step_names:
            yield TallyIncrement(take, build_step_topic(topic, step_name), name, value / len(step_names))
    for take in takes:
        for index, step in enumerate(steps_by_take[take["id"]]):
            for metric in _iter_metrics(take, step):
                yield TallyIncrement(take, Topic.STEP, (step.name, metric, index))


def list_responsible_steps(steps: Sequence[StepRow], topic: str, name: Sequence[Any]) -> list[str]:
    """Return the names of the steps that caused a test run's tally `name` in `topic`."""
    failed = [step for step in steps if step.verdict == Verdict.FAIL]
    invalid = [step for step in steps if step.verdict == Verdict.RETEST]
    match topic:
        case Topic.OUTCOME | Topic.DEFECT:
            responsible = failed
        case Topic.REASON | Topic.RETEST:
            candidates = failed if topic == Topic.REASON else invalid
            responsible = [step for step in candidates if name[0] in (step.codes or (UNKNOWN,))]
        case Topic.NOISE | Topic.BEARING:
            responsible = [step for step in invalid if "noise" in step.codes] or invalid
        case _:
            responsible = []
    return [step.name for step in responsible]


def _iter_metrics(take: Row, step: StepRow) -> Iterator[StepMetric]:
    if take["first_sound"]:
        yield StepMetric.REACHED if step.verdict else StepMetric.SKIPPED
    if step.verdict == Verdict.FAIL and take["first_fail"]:
        yield StepMetric.FAILED
    if step.verdict == Verdict.FAIL and take["unit_label"] == Label.GOOD:
        yield StepMetric.FALSE_ALARMS
    if step.verdict == take["verdict"] == Verdict.RETEST and take["purpose"] == Purpose.TESTED:
        yield StepMetric.RETESTS
