"""The schedule of the demo's production history. Verdicts are not scripted: the judges compute them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from station.domain.check_limits import Checks, Sensitivity
from station.domain.recipe import AuditSettings, MicrophoneArray, Recipe
from station.domain.verdict import DEFECT_KINDS
from station.simulator.line import SimulatedLine
from station.simulator.unit import SimulatedUnit
from station.store.record import Purpose

DAY_COUNT, UNIT_COUNT = 4, 160
TRAINING_UNIT_COUNT = 168  # fewer than in the plain demo, to keep the first start short
SECOND_JUDGE_START = 0.5  # this and PROCESS_FAULT_START are fractions of the period
PROCESS_FAULT_START = 0.55  # a jig starts to cause coil rub, and the second station's units to hiss
DEFECT_RATE, RUB_RATE, WEAK_RATE, NOISE_RATE = 0.11, 0.09, 0.025, 0.3
DROPOUT_RATE, RETEST_RATE = 0.02, 0.2
HISS_DB = 8.5
NOISES = ("clank", "air_gun", "clank", "horn", "air_gun", "clank", "voice")
STATIONS = ("Simulated station 1", "Simulated station 2")  # the first is exposed to noise, and has the array
OPERATORS = ("Simulated operator A", "Simulated operator B", "Simulated operator C")
STUDY_NAME, STUDY_PART_COUNT, STUDY_TRIAL_COUNT = "Simulated study", 5, 2


@dataclass(frozen=True)
class PlannedTest:
    """One unit's test at one station."""

    unit: SimulatedUnit
    time: datetime
    station: str
    operator: str
    uses_second_judge: bool
    purpose: Purpose = Purpose.TESTED
    noise: str | None = None  # ambient noise event during the first sweep
    dropout: bool = False  # in the first sweep
    retest_on_failure: bool = False  # the operator retests the unit if it fails
    trial: int = 0


def build_history_recipe(recipe: Recipe, line: SimulatedLine) -> Recipe:
    """Return `recipe` with a sensitivity limit to chart, a microphone array, and a high audit rate.

    So few units need a much higher audit rate than a real line does.
    """
    sensitivity = Sensitivity(start_hz=1000, stop_hz=4000, min=98, max=103)
    array = MicrophoneArray(channels=(3, 4, 5, 6), positions_m=(0, 0.04, 0.10, 0.18))
    changes = {"checks": Checks(sensitivity=sensitivity), "array": array, "audit": AuditSettings(rate=0.5)}
    return recipe.model_copy(update=changes)


def get_time_at(fraction: float, end_time: datetime) -> datetime:
    """Return the time at `fraction` of the period: 0 is its start, and 1 is `end_time`."""
    return end_time - (1 - fraction) * timedelta(DAY_COUNT)


def plan_tests(line: SimulatedLine, end_time: datetime) -> list[PlannedTest]:
    """Return the production and gauge study tests in chronological order."""
    return sorted(
        [*_plan_production_tests(line, end_time), *_plan_gauge_study(line, end_time)],
        key=lambda planned_test: planned_test.time,
    )


def _plan_production_tests(line: SimulatedLine, end_time: datetime) -> Iterator[PlannedTest]:
    for number in range(UNIT_COUNT):
        serial, fraction, station_index = f"SN{number + 1:06}", (number + 0.5) / UNIT_COUNT, number % 2
        rng, has_process_fault = line.make_rng("history", serial), fraction >= PROCESS_FAULT_START
        defect = DEFECT_KINDS[rng.integers(len(DEFECT_KINDS))] if rng.random() < DEFECT_RATE else None
        defect = "rub" if rng.random() < RUB_RATE and has_process_fault else defect
        unit = line.make_unit(serial, defect, fault="weak" if rng.random() < WEAK_RATE else None)
        unit = replace(unit, flow_noise_db=unit.flow_noise_db + HISS_DB * (has_process_fault and station_index))
        noise = NOISES[rng.integers(len(NOISES))] if rng.random() < NOISE_RATE and not station_index else None
        time = get_time_at(fraction, end_time)
        operator = OPERATORS[(time.astimezone().hour - 6) % 24 // 8]
        dropout, retest_on_failure = rng.random() < DROPOUT_RATE, bool(noise) or rng.random() < RETEST_RATE
        yield PlannedTest(
            unit,
            time,
            STATIONS[station_index],
            operator,
            fraction >= SECOND_JUDGE_START,
            Purpose.TESTED,
            noise,
            dropout,
            retest_on_failure,
        )


def _plan_gauge_study(line: SimulatedLine, end_time: datetime) -> Iterator[PlannedTest]:
    parts = [
        replace(line.make_unit(f"PART-{60 * number + 1:03}"), lot=STUDY_NAME) for number in range(STUDY_PART_COUNT)
    ]
    runs = [(operator, part) for _ in range(STUDY_TRIAL_COUNT) for operator in OPERATORS[:2] for part in parts]
    for run_index, (operator, part) in enumerate(runs):
        time = get_time_at(0.9, end_time) + timedelta(seconds=20 * run_index)
        yield PlannedTest(part, time, STATIONS[0], operator, True, Purpose.GAUGE, trial=run_index + 1)
