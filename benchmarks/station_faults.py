"""Verdicts of single takes under each simulated station fault, and of units with a faulty response.

    uv run python -m benchmarks.station_faults [--recipe phone] [--seed 1] [--units 100]

Each fault is drawn at a random level and position, in the same ambient noise as `accuracy`. Exits with 1 if more than
1% of good units fail, or if a fault lets a bad unit pass that fails without it.
"""

import argparse
import sys
from collections import Counter
from functools import partial

from benchmarks import simulated
from station.common.parallel import map_in_order
from station.domain.verdict import DEFECT_KINDS, Verdict
from station.judge.core.options import TrainingOptions
from station.judge.decision import decide_verdict
from station.judge.training import train_judge
from station.simulator.station_faults import STATION_FAULTS
from station.simulator.unit import RESPONSE_FAULTS

FIRST_UNIT, UNIT_STEP = 100_000, 37
MAX_FAILED_FRACTION = 0.01
BAD_KINDS = [{"defect": kind} for kind in DEFECT_KINDS] + [{"fault": kind} for kind in ("reversed", *RESPONSE_FAULTS)]


def get_verdict(line, judge, station_fault, unit):
    return decide_verdict(simulated.analyse_unit(line, unit, station_fault=station_fault), judge).verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--recipe", default="phone")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--units", type=int, default=100, help="good units for each fault, and as many bad ones")
    options = parser.parse_args()
    recipe, line = simulated.build_line(options.recipe, options.seed)
    judge = train_judge(simulated.build_training_examples(line), recipe.steps[0], recipe.judge, TrainingOptions())
    serials = range(FIRST_UNIT, FIRST_UNIT + UNIT_STEP * options.units, UNIT_STEP)
    good_units = [line.make_unit(serial) for serial in serials]
    bad_units = [
        line.make_unit(serial + 1, **BAD_KINDS[index % len(BAD_KINDS)]) for index, serial in enumerate(serials)
    ]

    def get_verdicts(units, station_fault=None):
        return list(
            map_in_order(partial(get_verdict, line, judge, station_fault), units, len(units), item_duration_s=0.02)
        )

    baseline_misses = [verdict is Verdict.PASS for verdict in get_verdicts(bad_units)]
    print(f"{recipe.name}, seed {options.seed}, {options.units} good and {options.units} bad units, simulated\n")
    print("| Station fault | Good: pass, retest, fail | Bad: pass, retest, fail | Passed only with the fault |")
    print("|---|---|---|---|")
    targets_met = True
    for station_fault in (None, *STATION_FAULTS):
        good, bad = Counter(get_verdicts(good_units, station_fault)), get_verdicts(bad_units, station_fault)
        escape_count = sum(v is Verdict.PASS and not missed for v, missed in zip(bad, baseline_misses, strict=True))
        cells = [", ".join(str(counts[key]) for key in ("pass", "retest", "fail")) for counts in (good, Counter(bad))]
        print(f"| {station_fault or 'none'} | {' | '.join(cells)} | {escape_count} |", flush=True)
        targets_met &= good[Verdict.FAIL] <= MAX_FAILED_FRACTION * options.units and not escape_count
    for fault in RESPONSE_FAULTS:
        counts = Counter(get_verdicts([line.make_unit(serial, fault=fault) for serial in serials]))
        print(f"\n{fault}: {counts['pass']} pass, {counts['retest']} retest, {counts['fail']} fail", end="")
        targets_met &= not counts[Verdict.PASS]
    print()
    return int(not targets_met)


if __name__ == "__main__":
    sys.exit(main())
