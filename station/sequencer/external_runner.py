"""Evaluating a sequence that the unit or a second device plays, with repeats of the whole sequence."""

from dataclasses import replace

from calibration.message import Message
from station.analysis.dropouts import DROPOUT
from station.analysis.measurement import Measurement
from station.analysis.result import Analysis, Problem
from station.analysis.sequence_audio import split_recording
from station.audio.fixture import Fixture
from station.checks.outcome import CheckOutcome
from station.common.cancellation import CancellationToken
from station.domain.recipe import Recipe
from station.domain.step import Step
from station.domain.verdict import Decision, Reason, Verdict
from station.sequencer.evaluator import Evaluator, StepEvaluation
from station.sequencer.invalid_takes import NO_PLAYBACK
from station.sequencer.listener import ListeningResult, listen_for_sequence
from station.sequencer.step_runner import StepCallbacks


def run_external_steps(
    fixture: Fixture,
    evaluator: Evaluator,
    callbacks: StepCallbacks,
    token: CancellationToken,
    played_recipe: Recipe | None = None,
) -> list[StepEvaluation]:
    """Return the final evaluation of each measured step, in the recipe's order.

    A step's first valid take is final, so a repeat of the sequence cannot undo a failure. `played_recipe` is given
    if the sequence has more steps than the evaluator's recipe.
    """
    recipe = evaluator.recipe
    played_recipe = played_recipe or recipe
    step_names = [step.name for step in played_recipe.steps]
    evaluations: dict[str, StepEvaluation] = {}
    pending_steps, attempt = list(recipe.steps), 0
    while pending_steps:
        attempt += 1
        callbacks.on_listen(recipe, attempt)
        result = listen_for_sequence(fixture, played_recipe, token)
        if not result.is_found:
            timeout = replace(_describe_timeout(recipe, pending_steps[0], result), attempt=attempt)
            if final := callbacks.on_invalid_take(timeout):
                evaluations[final.step.name] = final
                break
            continue
        takes = dict(zip(step_names, split_recording(result.recording, played_recipe), strict=True))
        for step_index, step in enumerate(recipe.steps):
            if step not in pending_steps:
                continue
            token.raise_if_cancelled()
            evaluation = replace(evaluator.evaluate_step(step, takes[step.name]), attempt=attempt)
            is_invalid = evaluation.decision.verdict is Verdict.RETEST
            if (final := callbacks.on_invalid_take(evaluation) if is_invalid else evaluation) is None:
                continue
            evaluations[step.name] = final
            pending_steps.remove(step)
            if recipe.stops_after(final.decision.verdict):
                pending_steps = [other for other in pending_steps if other in recipe.steps[:step_index]]
    return [evaluations[step.name] for step in recipe.steps if step.name in evaluations]


def _describe_timeout(recipe: Recipe, step: Step, result: ListeningResult) -> StepEvaluation:
    """Return an invalid take of `step`. Its reason is NO_PLAYBACK only if the station recorded correctly."""
    problem, timeout_s = Problem.SILENT, recipe.playback.timeout_s
    if not result.is_microphone_alive:
        reason = Reason(str(problem), "The microphone's input has no signal: check its cable, power and channel")
    elif result.has_lost_samples:
        problem, reason = Problem.DROPOUT, DROPOUT
    else:
        text = Message(t"No complete sequence was played within {timeout_s:g} s: check the player and its volume")
        reason = Reason(NO_PLAYBACK, text)
    measurement = Measurement(Analysis((problem,), reasons=(replace(reason, code=str(problem)),)))
    return StepEvaluation(
        step, result.recording, measurement, CheckOutcome(), Decision(Verdict.RETEST, None, (reason,))
    )
