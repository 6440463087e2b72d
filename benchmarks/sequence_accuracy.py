"""Detection of defects that sound in one step only, by a sequence and by one-step recipes, on the simulated line.

    uv run python -m benchmarks.sequence_accuracy [--seed 1] [--training 725 216] [--test 2000 720]

Three sets of judges are trained on the same takes, and tested on the same units of later lots:
- sequence: from unit labels, as by `buzzline train`;
- one-step recipes: each step alone, from the true label of that step;
- no localisation: from unit labels, with every bad unit as bad in every step.

Two thirds of the bad units sound in one step only. The others sound wherever the simulator's physics excites them.
Every step is played, without its checks. A step that passes in none of the recipe's takes counts as failed.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.accuracy import FIRST_LATER_UNIT
from benchmarks.simulated import NOISY_FRACTION, TRAINING_UNIT_COUNT
from station.analysis.stimuli import measure_take
from station.common.parallel import map_in_order
from station.domain.recipe_file import find_shipped_recipes, read_recipe
from station.domain.verdict import DEFECT_KINDS, Label, Verdict
from station.judge.core.evaluation import estimate_rate
from station.judge.core.options import TrainingOptions
from station.judge.decision import decide_verdict
from station.judge.training import train_judge
from station.sequencer.evaluator import Evaluator
from station.simulator.ambient_noise import AmbientNoise
from station.simulator.line import SEVERITY_DB, SimulatedLine
from station.store.record import RecordMetadata
from station.store.store import Store
from station.training.examples import list_training_takes, load_examples
from station.training.store_training import train_from_store


def generate_units(line, first_index, good_count, bad_count):
    """Yield every fifth unit from `first_index` on. The evenly spaced bad units cycle through types and steps."""
    count, step_count = good_count + bad_count, len(line.stimuli)
    step_indices = [*range(step_count)] * 2 + [None] * step_count
    for index in range(count):
        bad_before = index * bad_count // count
        if (index + 1) * bad_count // count == bad_before:
            yield line.make_unit(first_index + 5 * index)
        else:
            round_index, kind_index = divmod(bad_before, len(DEFECT_KINDS))
            step_index = step_indices[(round_index + kind_index) % len(step_indices)]
            yield line.make_unit(first_index + 5 * index, DEFECT_KINDS[kind_index], step_index=step_index)


def build_record(evaluator, line, unit):
    metadata = RecordMetadata(serial=unit.serial, lot=unit.lot, simulated=True)
    return evaluator.build_pending_record(evaluator.evaluate_takes(*line.simulate_takes(unit)), metadata)


def train_variants(recipe, line, units, store):
    """Return each variant's judges, in the order of the steps."""
    job = partial(build_record, Evaluator(recipe, line.hardware.profile.microphone_scale, applies_checks=False), line)
    for unit, record in zip(units, map_in_order(job, units, len(units), item_duration_s=0.1), strict=True):
        store.label_take(store.takes.add_take(record), unit.label)
    takes, options = list_training_takes(store, recipe, simulated=True), TrainingOptions()
    severities_db = {unit.serial: line.compute_step_severities_db(unit) for unit in units}
    variants = {"sequence": train_from_store(store, recipe, options).stored.judges}
    for index, step in enumerate(recipe.steps):
        unit_labelled = list(load_examples(takes, step, print))
        # Between silence and the lowest severity of a defect, a step has no true label.
        step_labelled = [
            replace(example, label=Label.BAD if severity_db > 0 else Label.GOOD)
            for example in unit_labelled
            if not 0 < (severity_db := severities_db[example.serial][index]) < SEVERITY_DB[0]
        ]
        for name, examples in (("one-step recipes", step_labelled), ("no localisation", unit_labelled)):
            variants.setdefault(name, []).append(train_judge(examples, step, recipe.judge, options))
    return variants


def find_failed_steps(recipe, line, variants, unit):
    """Return the indices of the steps that do not pass the unit, by variant."""
    failed_steps = {name: set() for name in variants}
    for index, step in enumerate(recipe.steps):
        analyses = []
        for name, judges in variants.items():
            for attempt in range(recipe.cycle.max_takes):
                if attempt == len(analyses):
                    take = line.simulate_take(unit, attempt=attempt, step_index=index)
                    analyses.append(measure_take(take, step.stimulus, line.hardware.profile.microphone_scale).analysis)
                if (verdict := decide_verdict(analyses[attempt], judges[index]).verdict) is not Verdict.RETEST:
                    break
            if verdict is not Verdict.PASS:
                failed_steps[name].add(index)
    return failed_steps


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    counts_format = {"type": int, "nargs": 2, "metavar": ("GOOD", "BAD")}
    parser.add_argument("--training", default=(TRAINING_UNIT_COUNT, 216), **counts_format)
    parser.add_argument("--test", default=(2000, 720), **counts_format)
    options = parser.parse_args()
    recipe = read_recipe(find_shipped_recipes()["woofer-sequence"])
    line = SimulatedLine.from_recipe(recipe, options.seed, ambient=AmbientNoise(event_probability=NOISY_FRACTION))
    with tempfile.TemporaryDirectory() as directory, Store(Path(directory) / "store") as store:
        variants = train_variants(recipe, line, list(generate_units(line, 0, *options.training)), store)

    units = list(generate_units(line, FIRST_LATER_UNIT, *options.test))
    results = map_in_order(partial(find_failed_steps, recipe, line, variants), units, len(units), item_duration_s=0.1)
    counts = {name: Counter() for name in variants}
    for unit, failed_steps in zip(units, results, strict=True):
        for name, failed in failed_steps.items():
            if not unit.defect:
                counts[name].update(false_alarms=bool(failed))
            elif (step_index := unit.defect.step_index) is None:
                counts[name].update(other=1, other_caught=bool(failed))
            else:
                counts[name].update(single=1, caught=step_index in failed, located=failed == {step_index})
    print(f"{recipe.name}, seed {options.seed}, simulated\n")
    print("| Judges | One-step defects caught there | In that step alone | Other defects caught | False alarms |")
    print("|---|---|---|---|---|")
    for name, count in counts.items():
        print(
            f"| {name} | {count['caught']} of {count['single']} | {count['located']} "
            f"| {count['other_caught']} of {count['other']} | {estimate_rate(count['false_alarms'], options.test[0])} |"
        )


if __name__ == "__main__":
    main()
