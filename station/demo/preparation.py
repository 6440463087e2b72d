"""Preparing the demo's store: training units, an active judge and a short production history."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from station.audio.devices import get_simulated_profile
from station.common.errors import StationError
from station.common.file_io import get_data_directory
from station.common.parallel import ProgressCallback, map_in_order
from station.demo.measurement import measure_training_unit
from station.domain.recipe import Recipe
from station.domain.verdict import DEFECT_KINDS, Verdict
from station.judge.core.options import TrainingOptions
from station.sequencer.evaluator import Evaluator
from station.sequencer.sequencer import TestSequencer
from station.simulator.hardware import SIMULATED
from station.simulator.line import SimulatedLine
from station.simulator.unit import SimulatedUnit
from station.store.store import Store
from station.store.takes import TakeFilter

DEMO_RECIPE_NAME = "phone"
SIMULATOR_USER_NAME = "simulator"
TRAINING_UNIT_COUNT = 240
BAD_UNIT_INTERVAL = 4
HISTORY_UNIT_COUNT = 40
# The simulated line generates a good unit for a serial that contains GOOD.
HEADLESS_SERIALS = tuple(f"GOOD-{number:04}" for number in range(1, 6))


def get_demo_root() -> Path:
    return get_data_directory() / "demo"


def is_ready(store: Store, recipe: Recipe) -> bool:
    """Return whether the store has a usable active judge that was trained on simulated units."""
    try:
        active = store.judges.load_deployed_judges(recipe, simulated=True).active
    except StationError:
        return False
    return active is not None and active.simulated


def prepare_demo(store: Store, recipe: Recipe, on_progress: ProgressCallback | None = None) -> None:
    """Store training units, train and activate a judge, and test HISTORY_UNIT_COUNT units.

    Everything stored is marked as simulated. After an interruption, the next call resumes.
    """

    from station.training.store_training import train_from_store  # slow to import, and only the first start needs it

    line = SimulatedLine.from_recipe(recipe)
    store_labelled_units(store, recipe, line, build_training_units(line), on_progress)
    trained = train_from_store(store, recipe, TrainingOptions(), simulated=True, user_name=SIMULATOR_USER_NAME)
    store.judges.activate_judge(recipe, trained.stored.version, SIMULATOR_USER_NAME)
    with TestSequencer.open(store, recipe, SIMULATED) as sequencer:
        for number in range(1, HISTORY_UNIT_COUNT + 1):
            unit = line.draw_unit(f"SN{number:06}")
            record = sequencer.run(unit.serial, lot=unit.lot).record
            if record.decision.verdict is Verdict.FAIL:
                store.label_take(record, unit.label, unit.defect_kind, SIMULATOR_USER_NAME)


def store_labelled_units(
    store: Store,
    recipe: Recipe,
    line: SimulatedLine,
    units: list[SimulatedUnit],
    on_progress: ProgressCallback | None = None,
    time: datetime | None = None,
) -> None:
    """Measure and store the `units` that are not yet in the store, with the simulator's ground-truth labels."""

    stored_serials = {
        take.serial for take in store.takes.find_takes(TakeFilter(recipe=recipe.name, simulated=True, labelled=True))
    }
    units = [unit for unit in units if unit.serial not in stored_serials]
    job = partial(
        measure_training_unit,
        Evaluator.from_profile(recipe, get_simulated_profile()),
        line,
        store.register_recipe(recipe),
    )
    for unit, record in run_measurements(job, units, on_progress):
        store.label_take(store.takes.add_take(record, time=time), unit.label, unit.defect_kind, SIMULATOR_USER_NAME)


def run_measurements[Item, Result](
    job: Callable[[Item], Result], items: Sequence[Item], on_progress: ProgressCallback | None
) -> Iterator[tuple[Item, Result]]:
    """Yield each item with its result, computed in parallel. The first StationError is raised."""
    results = map_in_order(job, items, len(items), on_progress, item_duration_s=0.02)
    for item, result in zip(items, results, strict=True):
        if isinstance(result, StationError):
            raise result
        yield item, result


def build_training_units(line: SimulatedLine) -> list[SimulatedUnit]:
    return [_build_training_unit(line, number) for number in range(TRAINING_UNIT_COUNT)]


def _build_training_unit(line: SimulatedLine, number: int) -> SimulatedUnit:
    defect = None if number % BAD_UNIT_INTERVAL else DEFECT_KINDS[number // BAD_UNIT_INTERVAL % len(DEFECT_KINDS)]
    return line.make_unit(f"T{1000 + 5 * number:06}", defect)  # every fifth unit, so that they span many lots
