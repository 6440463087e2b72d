"""A history of a three-step recipe, with known counts for each step."""

from station.domain.recipe import Recipe
from station.domain.run_decision import combine_step_results
from station.domain.verdict import CheckResult, Decision, Reason, StepResult, Verdict
from station.store.decision_attributes import encode_decision, encode_run

STEP_NAMES = ("quiet", "=loud: 9 V", "leak")
QUIET, LOUD, LEAK = STEP_NAMES
STEPS = [
    {"name": name, "sweep": {"start_hz": 100, "stop_hz": 4000, "duration_s": 0.5 * number, "level_vrms": 1}}
    for number, name in enumerate(STEP_NAMES, 1)
]
RECIPE = Recipe.model_validate({"name": "small", "steps": STEPS})


def make_step(name, verdict="pass", code=None, *, value=None, unit="dB", score=0.1):
    checks = () if value is None else (CheckResult("tone_thd", value, None, 50, unit),)
    reasons = (Reason(code, code),) if code else ()
    return StepResult(name, name, Decision(Verdict(verdict), score, reasons, checks=checks))


def add_run(history, serial, *steps, **overrides):
    decision = combine_step_results(RECIPE, steps)
    return history.add_test(serial, **encode_decision(decision) | encode_run(decision) | overrides)


def add_sequence_history(history):
    """Add seven units: three pass, one fails QUIET, two fail LOUD (one is a false alarm), and one fails twice."""
    version = history.store.recipes.add_recipe(RECIPE)
    noisy_step = make_step(LOUD, "retest", "noise", score=None)
    add_run(history, "p0", noisy_step, repeated=True, skipped_steps=None, recipe_version=version)
    for index, grade in enumerate("AAB"):
        steps = make_step(QUIET, value=-40 - index), make_step(LOUD, value=-20 - index), make_step(LEAK)
        add_run(history, f"p{index}", *steps, grade=grade)
    add_run(history, "short", make_step(QUIET, "fail", "connection"))
    add_run(history, "rub", make_step(QUIET), make_step(LOUD, "fail", "rub_buzz"))
    history.add_label(add_run(history, "alarm", make_step(QUIET), make_step(LOUD, "fail", "unfamiliar")), "good")
    add_run(
        history,
        "both",
        make_step(QUIET, "retest", "dropout", value=0),
        make_step(LOUD, "fail", "rub_buzz", value=3, unit="%"),
        make_step(LEAK, "fail", "rub_buzz"),
    )
