"""A kept store with a graded sequence of a falling sweep and a tone, and a judge for each."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from station.common import station_name
from station.demo.preparation import store_labelled_units
from station.domain.recipe_file import parse_recipe
from station.integrations.result_format import serialize_decision
from station.judge.core.options import TrainingOptions
from station.sequencer.sequencer import TestSequencer
from station.simulator.hardware import SIMULATED
from station.simulator.line import SimulatedLine
from station.store.store import Store
from station.training.store_training import train_from_store

SEQUENCE_STORES = Path(__file__).with_name("sequences")
RECIPE = """\
name = "kept"
grades = ["A", "B"]
channels.ambient = 2
cycle.stop_on_failure = true

[[steps]]
name = "扫频"
sweep = { start_hz = 8000, stop_hz = 200, duration_s = 0.2, level_vrms = 1.5, level_profile = [[1000, 0], [4000, -3]] }
checks.thd = { upper = [[1000, 30], [4000, 30]], percent = true }
checks.grades.A.thd = { upper = [[1000, 20], [4000, 20]], percent = true }

[[steps]]
name = "leak"
tone = { frequency_hz = 500, duration_s = 0.1, level_vrms = 1.5 }
"""
SERIALS = ("good-1", "leak-step2-2", "rub-3")


def write_sequence_store(name, ignored_files):
    recipe = parse_recipe(RECIPE, "kept")
    with TemporaryDirectory() as directory, Store(Path(directory)) as store:
        line = SimulatedLine.from_recipe(recipe)
        store_labelled_units(store, recipe, line, [line.make_unit(f"T{10 * number}") for number in range(40)])
        judges = train_from_store(store, recipe, TrainingOptions(), simulated=True).stored.judges
    with TemporaryDirectory() as directory, Store(Path(directory)) as store:
        (store.root / "station.toml").write_text(f'[{station_name.SECTION}]\nname = "line-1"\n', "utf-8")
        store.register_recipe(recipe, "engineer")
        version = store.judges.add_judge(recipe.name, *judges, simulated=True, user_name="engineer").version
        store.judges.activate_judge(recipe, version, "engineer")
        with TestSequencer.open(store, recipe, SIMULATED) as sequencer:
            records = [sequencer.run(serial).record for serial in SERIALS]
        shutil.copytree(store.root, SEQUENCE_STORES / name, ignore=ignored_files)
    recorded = [serialize_decision(record.decision, record.purpose) for record in records]
    (SEQUENCE_STORES / f"{name}.json").write_text(json.dumps(recorded, ensure_ascii=False, indent=1) + "\n", "utf-8")
