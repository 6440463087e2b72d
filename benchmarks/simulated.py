"""The simulated line that the judge's benchmarks share."""

from station.analysis.stimuli import measure_take
from station.domain.recipe_file import find_shipped_recipes, read_recipe
from station.domain.verdict import DEFECT_KINDS
from station.judge.core.model import Example
from station.simulator.ambient_noise import AmbientNoise
from station.simulator.line import SimulatedLine
from station.simulator.station_faults import record_with_fault

# The core paper's counts.
TRAINING_UNIT_COUNT, TRAINING_BAD_COUNT = 725, 141
TEST_GOOD_COUNT, TEST_BAD_COUNT = 11_099, 293
NOISY_FRACTION = 0.1  # of takes that have an ambient noise event


def build_line(name, seed, **sweep):
    """Return the shipped recipe `name` and its line. `sweep` changes values of a one-step recipe's sweep."""
    recipe = read_recipe(find_shipped_recipes()[name])
    if sweep:
        (step,) = recipe.steps
        recipe = recipe.model_copy(update={"sweep": step.stimulus.model_copy(update=sweep)})
    return recipe, SimulatedLine.from_recipe(recipe, seed, ambient=AmbientNoise(event_probability=NOISY_FRACTION))


def generate_units(line, first_index, count, bad_count):
    """Yield every fifth unit from `first_index` on, to span many lots, with `bad_count` bad units evenly spaced."""
    for index in range(count):
        bad_before = index * bad_count // count
        is_bad = (index + 1) * bad_count // count > bad_before
        yield line.make_unit(first_index + 5 * index, DEFECT_KINDS[bad_before % len(DEFECT_KINDS)] if is_bad else None)


def analyse_unit(line, unit, attempt=0, station_fault=None, step_index=0):
    take = (
        record_with_fault(line, unit, station_fault, step_index=step_index, event="by chance")
        if station_fault
        else line.simulate_take(unit, attempt=attempt, step_index=step_index)
    )
    return measure_take(take, line.stimuli[step_index], line.hardware.profile.microphone_scale).analysis


def build_training_examples(line):
    return [
        Example(unit.serial, unit.serial, unit.lot, unit.label, unit.defect_kind, analyse_unit(line, unit))
        for unit in generate_units(line, 0, TRAINING_UNIT_COUNT, TRAINING_BAD_COUNT)
    ]
