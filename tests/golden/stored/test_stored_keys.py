"""Every stored key, against the listings in `expected`. Users' files depend on them: add keys, but never change one.

After adding a key, rewrite the listings by running these tests with BUZZLINE_UPDATE_GOLDEN=1.
"""

import json
import os
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from calibration.profile import CalibrationProfile
from station.analysis.pipeline import analyse_take
from station.analysis.sweep import get_stimulus
from station.audio.card.asio import save_asio_devices
from station.audio.card.registry import CardRecord
from station.audio.devices import get_simulated_profile
from station.common.errors import StationError
from station.common.station_name import StationSettings
from station.direction.model import DirectionModel
from station.direction.model_file import save_model
from station.direction.rooms import Room
from station.domain.device_info import Device
from station.domain.recipe import Recipe
from station.domain.recipe_file import parse_recipe
from station.domain.verdict import Label
from station.integrations.administration import save_integration_settings, skip_pending_results
from station.integrations.plc_state import load_plc_state
from station.integrations.settings import INTEGRATION_SETTINGS_TYPES, MesSettings
from station.judge.core.model import Example, Method
from station.judge.core.options import TrainingOptions
from station.judge.training import train_judge
from station.microphone_array.array import LineArray
from station.recipe_editing.saving import save_recipe
from station.recipe_editing.transfer import export_recipe, import_recipe
from station.reporting.database import QualityDatabase
from station.reporting.plant.passwords import PasswordFile
from station.reporting.plant.settings import PlantSettings
from station.reporting.plant.state import SyncRecord, write_sync_record
from station.reporting.shift_settings import QualitySettings
from station.sequencer.audit_sampling import add_audit_label
from station.sequencer.sequencer import TestSequencer
from station.sequencer.shift_check import ShiftCheckScheduler
from station.sequencer.unit_rules import allow_retest
from station.simulator.hardware import SIMULATED
from station.simulator.line import SimulatedLine
from station.sound_classification import model_file as sound_file
from station.sound_classification.noise.classifier import NoiseClassifier
from station.sound_classification.noise.labels import set_noise_label
from station.sound_classification.noise.training import get_last_training
from station.sound_classification.presets import PRESETS
from station.sound_classification.workflows import train_and_save
from station.store.corruption_record import Corruption, record_corruption
from station.store.restore_marker import write_restore_marker
from station.store.store import Store
from station.store.user_registry import Role
from station.store.user_settings import UserSettings
from tests.golden.stored.layout import list_hdf5_layout, list_json_keys, list_schema_keys, list_sql_columns
from tests.kept.make import ENGINEER, OPERATOR, PIN
from tests.station.sound_classification.clips import write_clips
from ui.core.language.setting import LanguageSettings

EXPECTED_DIRECTORY = Path(__file__).with_name("expected")
RECIPE = """\
name = "golden"
sweep = {start_hz = 40, stop_hz = 8000, duration_s = 0.3, level_vrms = 1.5}
channels = {ambient = 2, loopback = 3, current = 4}
cycle = {max_takes = 1}
audit = {rate = 1}
serials = {most_tests = 1}
array = {channels = [5, 6, 7, 8], positions_m = [0, 0.04, 0.1, 0.18]}
checks = {thd = {upper = [[1000, -10], [4000, -10]]}, re_ohm = {min = 1}}
shift_check = {golden_serial = "good-0", bad_serial = "rub-0", every_units = 100}
"""


def assert_matches_golden(name, lines):
    path = EXPECTED_DIRECTORY / f"{name}.txt"
    if os.environ.get("BUZZLINE_UPDATE_GOLDEN"):
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    assert lines
    assert lines == path.read_text("utf-8").splitlines()


def generate_examples(recipe):
    line, scale = SimulatedLine(recipe.sweep, channels=recipe.channels), get_simulated_profile().microphone_scale
    for index in range(80):
        unit = line.make_unit(f"T{10 * index}", (None, None, "rub", None, None, "buzz")[index % 6])
        analysis = analyse_take(line.simulate_take(unit), get_stimulus(recipe.sweep), scale)
        yield Example(unit.serial, unit.serial, unit.lot, unit.label, unit.defect_kind, analysis)


def manage_users(store):
    store.users.add_user(ENGINEER, Role.ENGINEER, PIN, ENGINEER)
    with pytest.raises(StationError):
        store.access.sign_in(ENGINEER, PIN[::-1])
    store.access.sign_in(ENGINEER, PIN)
    store.users.add_user(OPERATOR, Role.OPERATOR, PIN)
    store.users.set_role(OPERATOR, Role.ENGINEER)
    store.users.set_pin(OPERATOR, PIN[::-1])
    store.users.remove_user(OPERATOR)


@pytest.fixture(scope="module")
def filled_store(tmp_path_factory):
    """A store with a judge of each method, a take of each verdict, and the events of their use."""
    recipe = parse_recipe(RECIPE, "golden")
    examples = list(generate_examples(recipe))
    with Store(tmp_path_factory.mktemp("golden")) as store:
        manage_users(store)
        save_integration_settings(
            store, MesSettings.model_validate({"enabled": True, "folder": str(tmp_path_factory.mktemp("mes"))})
        )
        store.calibrations.add_profile(get_simulated_profile())
        save_recipe(store, recipe)
        for method in Method:
            store.judges.add_judge(
                recipe.name,
                train_judge(examples, recipe.steps[0], recipe.judge, TrainingOptions(method)),
                simulated=True,
            )
        store.judges.activate_judge(recipe, 1)
        store.judges.activate_judge(recipe, 2)
        store.judges.roll_back(recipe, simulated=True)
        store.judges.start_shadow(recipe, 3)
        with TestSequencer.open(store, recipe, SIMULATED) as sequencer:
            serials = ("good-0", "rub-0", "good-1", "rub-1", "horn-1")
            *_, passed, failed, noisy = (sequencer.run(serial, lot="L1", operator="A").record for serial in serials)
        add_audit_label(store, passed, Label.GOOD)
        store.label_take(failed, Label.BAD, "rub")
        set_noise_label(store, noisy, "horn")
        allow_retest(store, recipe, failed.serial)
        ShiftCheckScheduler(store, recipe, SIMULATED).withdraw_baselines()
        skip_pending_results(store)
        import_recipe(store, export_recipe(store, recipe, store.root / "golden.buzzline"))
        quality = QualityDatabase.from_store(store)
        quality.ingest_pending()
        quality.close()
        yield store


def test_take_file_layout(filled_store):
    lines = {line for path in filled_store.root.glob("takes/*/*/*.h5") for line in list_hdf5_layout(path)}
    assert_matches_golden("take", sorted(lines))


@pytest.mark.parametrize(("version", "method"), list(enumerate(Method, 1)))
def test_judge_file_layout(filled_store, version, method):
    (path,) = filled_store.root.glob(f"judges/*/{version:04}.h5")
    assert_matches_golden(f"judge-{method}", list_hdf5_layout(path))


@pytest.mark.parametrize("preset", ["default", "momentum"])
def test_sound_model_layout(tmp_path, preset):
    train_and_save(write_clips(tmp_path / "clips", 1), tmp_path / "model.h5", PRESETS[preset])
    assert_matches_golden(f"sound-model-{preset}", list_hdf5_layout(tmp_path / "model.h5"))


def test_noise_model_layout(tmp_path):
    sound_file.write_model(tmp_path / "model.h5", NoiseClassifier().model)
    assert_matches_golden("noise-model", list_hdf5_layout(tmp_path / "model.h5"))


def test_direction_model_layout(tmp_path):
    layer = np.zeros((2, 2), np.float32), np.zeros(2, np.float32)
    save_model(DirectionModel((0.0, 0.1), 16_000, (layer, layer)), tmp_path / "model.h5")
    assert_matches_golden("direction-model", list_hdf5_layout(tmp_path / "model.h5"))


@pytest.mark.parametrize("path", ["index.sqlite", "quality.sqlite1", "links/mes.sqlite"])
def test_sql_columns(filled_store, path):
    """The plant's PostgreSQL database has the tables of the quality cache."""
    assert_matches_golden(f"sql-{Path(path).stem}", list_sql_columns(filled_store.root / path))


def test_journal_event_keys(filled_store):
    lines = [json.loads(line) for line in (filled_store.root / "journal.jsonl").read_bytes().splitlines()]
    details_by_kind = defaultdict(list)
    for line in lines:
        details_by_kind[line["kind"]].append(line.pop("details"))
    assert_matches_golden("journal", list_json_keys({"(every line)": lines, **details_by_kind}))


def test_noise_training_event_is_read_by_its_stored_keys(store):
    details = {"version": 3, "counts": {"horn": 2}, "simulated_names": ["clank"], "clips": "clips", "notes": []}
    store.events.log_event("namer_trained", "real", **details, right=5, unknown=6, wrong=7)
    result = get_last_training(store, simulated=False)
    assert (result.version, result.counts, result.simulated_names) == (3, {"horn": 2}, ["clank"])
    assert (result.correct_count, result.unknown_count, result.incorrect_count, result.clip_directory) == (
        5,
        6,
        7,
        "clips",
    )


def test_errors_and_events_name_the_key_of_an_aliased_field(store):
    with pytest.raises(StationError, match=r"serials\.most_test: unknown key\. Did you mean most_tests\?"):
        parse_recipe(RECIPE.replace("most_tests", "most_test"), "golden")
    with pytest.raises(StationError, match=r"serials\.most_tests = 0"):
        parse_recipe(RECIPE.replace("most_tests = 1", "most_tests = 0"), "golden")
    with pytest.raises(StationError, match=r"serials\.max_tests: unknown key"):
        parse_recipe(RECIPE.replace("most_tests", "max_tests"), "golden")
    save_integration_settings(store, MesSettings().replace_values(folder=str(store.root)))
    assert store.events.find_events()[-1].details == {"keys": ["folder"]}


def test_json_file_keys(filled_store, store, isolated_data_directory):
    load_plc_state(store.root / "plc.json")
    write_sync_record(store, SyncRecord(database="plant"))
    record_corruption(store, [Corruption("judges/missing/0001.h5", "missing")])
    write_restore_marker(store.root, Path("backup"), blocks_testing=False)
    save_asio_devices([Device("Card [ASIO]", 2, 2, 48_000)])
    paths = [
        *store.root.glob("*.json"),
        *filled_store.root.glob("people/*.json"),
        *isolated_data_directory.rglob("asio.json"),
    ]
    contents = {path.name: json.loads(path.read_bytes()) for path in paths}
    save_asio_devices([])
    contents["calibration"] = json.loads(next(filled_store.root.glob("calibrations/*/*.json")).read_bytes())
    with zipfile.ZipFile(filled_store.root / "golden.buzzline") as archive:
        contents["manifest.json"] = json.loads(archive.read("manifest.json"))
    assert_matches_golden("json-files", list_json_keys(contents))


def test_schema_keys():
    schemas = {
        "recipe": Recipe,
        "calibration": CalibrationProfile,
        "array": LineArray,
        "room": Room,
        "card": CardRecord,
        "passwords": PasswordFile,
        "settings.station": StationSettings,
        "settings.people": UserSettings,
        "settings.plant": PlantSettings,
        "settings.quality": QualitySettings,
        "settings.language": LanguageSettings,
        **{f"settings.{model.section}": model for model in INTEGRATION_SETTINGS_TYPES},
    }
    assert_matches_golden("schemas", [line for name in schemas for line in list_schema_keys(schemas[name], name)])
