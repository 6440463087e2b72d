"""A judge that is quick to train. It needs no pytest, so benchmarks use it too."""

from station.analysis.pipeline import analyse_take
from station.analysis.sweep import get_stimulus
from station.audio.devices import get_simulated_profile
from station.domain.verdict import DEFECT_KINDS
from station.judge.core.model import Example
from station.judge.core.options import TrainingOptions
from station.judge.training import train_judge
from station.simulator.line import SimulatedLine


def train_small_judge(recipe, units=120, **options):
    line, scale = SimulatedLine(recipe.sweep, channels=recipe.channels), get_simulated_profile().microphone_scale
    examples = []
    for number in range(units):
        unit = line.make_unit(f"T{10 * number}", None if number % 4 else DEFECT_KINDS[number // 4 % len(DEFECT_KINDS)])
        analysis = analyse_take(line.simulate_take(unit), get_stimulus(recipe.sweep), scale)
        examples.append(Example(unit.serial, unit.serial, unit.lot, unit.label, unit.defect_kind, analysis))
    return train_judge(examples, recipe.steps[0], recipe.judge, TrainingOptions(**options))
