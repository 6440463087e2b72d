"""A store of simulated sequence runs in which the test selects the steps that have a unit's defect."""

from dataclasses import replace

from station.domain.recipe import Recipe
from station.domain.verdict import CheckResult, Decision, Label, Verdict
from station.sequencer.evaluator import Evaluator
from station.simulator.line import SimulatedLine
from station.store.judge_file import DeployedJudges
from station.store.record import RecordMetadata

SWEEP = {"start_hz": 100, "stop_hz": 8000, "duration_s": 0.25}
SEQUENCE = Recipe.model_validate(
    {
        "name": "sequence",
        "channels": {"ambient": 2},
        "steps": [
            {"name": "quiet", "sweep": SWEEP | {"level_vrms": 1.0}},
            {"name": "loud", "sweep": SWEEP | {"level_vrms": 1.5}},
        ],
    }
)
LINE = SimulatedLine.from_recipe(SEQUENCE)
GOOD_COUNT, LOUD_DEFECT_COUNT, QUIET_DEFECT_COUNT = 24, 11, 3
FAILED_CHECK = Decision(Verdict.FAIL, checks=(CheckResult("sensitivity", 70, 80, 90, "dB"),))


def add_run(store, serial, label, defect_steps=(), *, step_count=2, first_decision=None, judges=None):
    """Store and label a run of the first `step_count` steps. `first_decision` replaces the first step's decision."""
    evaluator, evaluations = Evaluator(SEQUENCE, None, judges or DeployedJudges()), []
    for index, step in enumerate(SEQUENCE.steps[:step_count]):
        unit = LINE.make_unit(serial, "rub" if step.name in defect_steps else None, 30, lot="L1", step_index=index)
        evaluations.append(evaluator.evaluate_step(step, LINE.simulate_take(unit, step_index=index, event=None)))
    if first_decision:
        evaluations[0] = replace(evaluations[0], decision=first_decision)
    record = evaluator.build_pending_record(evaluator.combine_steps(evaluations), RecordMetadata(serial=serial))
    take = store.takes.add_take(record)
    if label:
        store.label_take(take, label)
    return take


def add_labelled_runs(store):
    store.register_recipe(SEQUENCE)
    for index in range(GOOD_COUNT):
        add_run(store, f"G{index}", Label.GOOD)
    for name, count in (("loud", LOUD_DEFECT_COUNT), ("quiet", QUIET_DEFECT_COUNT)):
        for index in range(count):
            add_run(store, f"{name}{index}", Label.BAD, [name])
    add_run(store, "check", Label.BAD, first_decision=FAILED_CHECK)
    add_run(store, "stopped", Label.BAD, ["quiet"], step_count=1, first_decision=Decision(Verdict.FAIL, 0.99))
    add_run(store, "mislabelled", Label.BAD)
