"""The decision of a test run, combined from the decisions of its steps."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.message import Message
from station.domain.recipe import Recipe
from station.domain.verdict import Decision, Reason, StepResult, Verdict

VERDICT_PRECEDENCE = (Verdict.FAIL, Verdict.RETEST, Verdict.UNJUDGED, Verdict.PASS)


def combine_step_results(recipe: Recipe, results: Sequence[StepResult]) -> Decision:
    """Return the run's decision. It is `pass` only if every step of `recipe` is among `results` and passed.

    In a recipe of several steps, each reason, warning and check gets its step's name.
    """
    measured_names = {result.name for result in results}
    skipped_steps = tuple(step.name for step in recipe.steps if step.name not in measured_names)
    tagged = tuple(map(_add_step_name, results) if len(recipe.steps) > 1 else results)
    decisions = [result.decision for result in tagged]
    verdicts = [decision.verdict for decision in decisions] + [Verdict.UNJUDGED] * len(skipped_steps)
    verdict = min(verdicts, key=VERDICT_PRECEDENCE.index)
    deciding = [decision for decision in decisions if decision.verdict is verdict]
    by_score = sorted(deciding, key=lambda decision: -(decision.score or 0))
    grades = [decision.grade for decision in decisions if decision.grade]
    return Decision(
        verdict,
        score=max((decision.score for decision in deciding if decision.score is not None), default=None),
        reasons=tuple(_prefix_step_name(reason) for decision in deciding for reason in decision.reasons),
        defect=next((decision.defect for decision in by_score if decision.defect), None),
        checks=tuple(check for decision in decisions for check in decision.checks),
        noise=next((decision.noise for decision in deciding if decision.noise), None),
        # Steps share their station faults, so each kind is reported once.
        warnings=tuple({warning.code: warning for decision in decisions for warning in decision.warnings}.values()),
        grade=max(grades, key=recipe.grades.index, default=None) if verdict is Verdict.PASS else None,
        steps=tagged,
        skipped_steps=skipped_steps,
    )


def _add_step_name(result: StepResult) -> StepResult:
    decision, name = result.decision, result.name
    return replace(
        result,
        decision=replace(
            decision,
            reasons=tuple(replace(reason, step=name) for reason in decision.reasons),
            checks=tuple(replace(check, step=name) for check in decision.checks),
            warnings=tuple(replace(warning, step=name) for warning in decision.warnings),
        ),
    )


def _prefix_step_name(reason: Reason) -> Reason:
    return replace(reason, text=Message(t"{reason.step}: {reason.text:t}")) if reason.step else reason
