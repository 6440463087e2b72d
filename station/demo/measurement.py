"""Measuring one demo unit. Worker processes import this module, so it must not import the store's index."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from station.demo import plan
from station.direction.bearing_log import compute_bearing_details, is_noise_retest
from station.domain.recipe import Recipe
from station.domain.take import Take
from station.domain.verdict import Verdict
from station.sequencer.evaluator import Evaluator
from station.simulator.hardware import SIMULATED
from station.simulator.line import SimulatedLine
from station.simulator.unit import SimulatedUnit
from station.store.record import Purpose, RecordMetadata
from station.store.take_file import PendingRecord

NOISE_DB_SPL = (92, 104)
SEATING_STD_M = 0.00012  # standard deviation of a unit's position in the fixture

SweepResult = tuple[PendingRecord, dict[str, Any] | None]  # the record, and the bearing of its ambient noise


def measure_training_unit(
    evaluator: Evaluator, line: SimulatedLine, recipe_version: int, unit: SimulatedUnit
) -> PendingRecord:
    metadata = RecordMetadata(
        serial=unit.serial,
        lot=unit.lot,
        simulated=True,
        purpose=Purpose.IMPORTED,
        device=SIMULATED,
        recipe_version=recipe_version,
    )
    return evaluator.build_pending_record(evaluator.evaluate_takes(*line.simulate_takes(unit)), metadata)


def run_planned_test(
    line: SimulatedLine, evaluators: Sequence[Evaluator], planned_test: plan.PlannedTest
) -> list[SweepResult]:
    """Return the result of each sweep. As in the test sequencer, an invalid take is retried."""
    evaluator, unit = evaluators[planned_test.uses_second_judge], planned_test.unit
    recipe = evaluator.recipe
    results: list[SweepResult] = []
    if planned_test.trial:
        seating_m = line.make_rng("seating", planned_test.trial).normal(0, SEATING_STD_M)
        unit = replace(unit, driver=replace(unit.driver, distance_m=unit.driver.distance_m + seating_m))
    metadata = RecordMetadata(
        serial=unit.serial,
        lot=unit.lot,
        operator=planned_test.operator,
        station=planned_test.station,
        simulated=True,
        purpose=planned_test.purpose,
        device=SIMULATED,
    )
    for _ in range(1 + planned_test.retest_on_failure):
        for attempt in range(1, recipe.cycle.max_takes + 1):
            evaluation = evaluator.evaluate_takes(_simulate_take(line, recipe, planned_test, unit, len(results)))
            should_retry = evaluation.decision.verdict is Verdict.RETEST and attempt < recipe.cycle.max_takes
            bearing = (
                compute_bearing_details(recipe, evaluation.deciding_step.take, evaluation.decision.deciding_step_index)
                if is_noise_retest(evaluation.decision)
                else None
            )
            results.append(
                (
                    evaluator.build_pending_record(
                        evaluation, replace(metadata, attempt=attempt, repeated=should_retry)
                    ),
                    bearing,
                )
            )
            if not should_retry:
                break
        if evaluation.decision.verdict is not Verdict.FAIL:
            break
    return results


def _simulate_take(
    line: SimulatedLine, recipe: Recipe, planned_test: plan.PlannedTest, unit: SimulatedUnit, sweep_index: int
) -> Take:
    noise = None if sweep_index else planned_test.noise
    noisy_line = replace(line, array=recipe.array, ambient=replace(line.ambient, event_db_spl=NOISE_DB_SPL))
    take = (noisy_line if noise else line).simulate_take(
        unit, attempt=10 * planned_test.trial + sweep_index, event=noise
    )
    return replace(take, glitched=planned_test.dropout and not sweep_index)
