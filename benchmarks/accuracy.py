"""False alarms and misses of each method on the simulated line, on later lots than it was trained on.

    uv run python -m benchmarks.accuracy [--recipe phone] [--seed 1] [--good 11099] [--seconds 0.5] [--leave-out]

A unit that does not pass within the recipe's number of takes counts as rejected. With --leave-out, the default method
is also trained without each defect type in turn, and its misses are counted on that type.
"""

import argparse
from collections import Counter
from functools import partial

from benchmarks import simulated
from station.common.parallel import map_in_order
from station.domain.verdict import DEFECT_KINDS, Verdict
from station.judge.core.evaluation import estimate_rate
from station.judge.core.model import Method
from station.judge.core.options import TrainingOptions
from station.judge.decision import decide_verdict
from station.judge.training import train_judge

FIRST_LATER_UNIT = 100_000


def judge_unit(line, judges, max_takes, unit):
    """Return (final decision, retake count) for the unit, by judge name."""
    takes, results = [], {}
    for name, judge in judges.items():
        for attempt in range(max_takes):
            if attempt == len(takes):
                takes.append(simulated.analyse_unit(line, unit, attempt))
            if (decision := decide_verdict(takes[attempt], judge)).verdict is not Verdict.RETEST:
                break
        results[name] = decision, attempt
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--recipe", default="phone")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--good", type=int, default=simulated.TEST_GOOD_COUNT)
    parser.add_argument("--seconds", type=float, help="overrides the recipe's sweep duration")
    parser.add_argument("--method", type=Method, choices=list(Method), help="only this method")
    parser.add_argument("--leave-out", action="store_true")
    options = parser.parse_args()
    sweep = {"duration_s": options.seconds} if options.seconds else {}
    recipe, line = simulated.build_line(options.recipe, options.seed, **sweep)
    examples = simulated.build_training_examples(line)
    methods = [options.method] if options.method else Method
    judges = {
        str(method): train_judge(examples, recipe.steps[0], recipe.judge, TrainingOptions(method)) for method in methods
    }
    for kind in DEFECT_KINDS if options.leave_out else ():
        judges[kind] = train_judge(
            (example for example in examples if example.defect != kind),
            recipe.steps[0],
            recipe.judge,
            TrainingOptions(),
        )

    test_units = list(
        simulated.generate_units(
            line, FIRST_LATER_UNIT, options.good + simulated.TEST_BAD_COUNT, simulated.TEST_BAD_COUNT
        )
    )
    job = partial(judge_unit, line, judges, recipe.cycle.max_takes)
    counts = {name: Counter() for name in judges}
    for unit, results in zip(
        test_units, map_in_order(job, test_units, len(test_units), item_duration_s=0.02), strict=True
    ):
        for name, (decision, retake_count) in results.items():
            passed = decision.verdict is Verdict.PASS
            if not unit.defect:
                counts[name].update(
                    false_alarms=not passed, failed=decision.verdict is Verdict.FAIL, retakes=retake_count
                )
            elif name not in DEFECT_KINDS or name == unit.defect_kind:
                counts[name].update(bad=1, misses=passed, correct_types=decision.defect == unit.defect_kind)
    print(f"{recipe.name}, {recipe.sweep.duration_s:g} s, seed {options.seed}, simulated\n")
    print("| Judge | False alarms | Of them, fails | Misses | Retakes | Correct types |\n|---|---|---|---|---|---|")
    for name, count in counts.items():
        print(
            f"| {f'network without {name}' if name in DEFECT_KINDS else name} "
            f"| {estimate_rate(count['false_alarms'], options.good)} | {count['failed']} "
            f"| {count['misses']} of {count['bad']} "
            f"| {count['retakes'] / options.good:.1%} | {count['correct_types']} of {count['bad'] - count['misses']} |"
        )


if __name__ == "__main__":
    main()
