import hashlib
import json
import time

import pytest

from calibration.profile import CalibrationProfile
from station.common.errors import StationError
from station.domain.recipe import Recipe
from station.domain.verdict import Label
from station.judge.core.options import TrainingOptions
from station.recipe_editing.bundle import Bundle
from station.recipe_editing.saving import save_recipe
from station.recipe_editing.transfer import import_recipe
from station.sequencer.sequencer import TestSequencer
from station.sequencer.shift_check import ShiftCheckScheduler
from station.store import profiles
from station.store.access_control import MAX_FAILED_ATTEMPTS, AccessDeniedError
from station.store.audit_log import AUDIT_LOG_KINDS, describe_event
from station.store.store import Store, create_store_job
from station.store.user_registry import USERS_FILE, HashedPin, Role
from station.store.user_settings import UserSettings
from station.training.store_training import run_training_job
from tests.station.store.fast_pin_hashing import fast_pin_hashing  # noqa: F401

PIN = "open-sesame"
PROFILE = CalibrationProfile(device="card", output_volts_at_full_scale=4)
SHIFT_CHECK = {"golden_serial": "G", "bad_serial": "B", "every_units": 9}


def modify_recipe(recipe, **values):
    return Recipe.model_validate(recipe.model_dump() | (values or {"description": "changed"}))


def add_users(store):
    for name, role in (("Op", Role.OPERATOR), ("Qa", Role.QA), ("Eng", Role.ENGINEER)):
        store.users.add_user(name, role, PIN)
    return store


def read_store_files(store):
    return {
        path: path.read_bytes() for path in store.root.rglob("*") if path.suffix in (".toml", ".json", ".jsonl", ".h5")
    }


CHANGES = {
    "register": lambda store, phone: store.register_recipe(modify_recipe(phone)),
    "save": lambda store, phone: save_recipe(store, modify_recipe(phone)),
    "test a file": lambda store, phone: TestSequencer.open(store, modify_recipe(phone), "simulated").close(),
    "bundle": lambda store, phone: import_recipe(store, Bundle(modify_recipe(phone), "", (), False, "elsewhere")),
    "add judge": lambda store, phone: store.judges.add_judge(
        "phone", store.judges.load_judge("phone", 1).judges[0], simulated=True
    ),
    "activate": lambda store, phone: store.judges.activate_judge(phone, 1),
    "shadow": lambda store, phone: store.judges.start_shadow(phone, 1),
    "end shadow": lambda store, phone: store.judges.end_shadow("phone", simulated=True),
    "retire": lambda store, phone: store.judges.retire_judge("phone", simulated=True),
    "roll back": lambda store, phone: store.judges.roll_back(phone, simulated=True),
    "calibrate": lambda store, phone: profiles.save_manual_calibration(store, "card", 3),
    "extend": lambda store, phone: profiles.extend_calibration(store, "card", 5, "Somebody else", "late"),
    "baseline": lambda store, phone: ShiftCheckScheduler(
        store, modify_recipe(phone, shift_check=SHIFT_CHECK), "card"
    ).withdraw_baselines(),
    "settings": lambda store, phone: store.save_settings("people", UserSettings(idle_minutes=9)),
    "add": lambda store, phone: store.users.add_user("New", Role.ENGINEER, PIN),
    "promote": lambda store, phone: store.users.set_role("Op", Role.ENGINEER),
    "pin": lambda store, phone: store.users.set_pin("Eng", PIN),
    "remove": lambda store, phone: store.users.remove_user("Op"),
}


def test_every_change_requires_an_engineer_and_is_in_the_audit_log(trained_store, phone):
    store = trained_store
    store.calibrations.add_profile(PROFILE.copy_with(valid_days=1))
    store.judges.activate_judge(phone, CHANGES["add judge"](store, phone).version)
    add_users(store)
    for name in (None, "Op", "Qa"):
        if name:
            store.access.sign_in(name, PIN)
        expected = read_store_files(store)
        for change in CHANGES.values():
            with pytest.raises(AccessDeniedError):
                change(store, phone)
        assert read_store_files(store) == expected
    store.access.sign_in("eng", PIN)
    for name in [name for name in CHANGES if name not in ("save", "test a file")]:
        event_count = len(store.events.find_events(kinds=AUDIT_LOG_KINDS))
        CHANGES[name](store, phone)
        new_events = store.events.find_events(kinds=AUDIT_LOG_KINDS)[event_count:]
        assert {event.user_name for event in new_events} == {"Eng"}, name
        assert all(describe_event(event).endswith(".") and "None" not in describe_event(event) for event in new_events)
    assert all(PIN.encode() not in content for content in read_store_files(store).values())


def test_testing_and_labelling_need_no_role_and_record_the_signed_in_user(store, phone):
    store.register_recipe(phone)
    with TestSequencer.open(add_users(store), phone, "simulated") as sequencer:
        assert sequencer.run("A-1").record.operator is None
        store.access.sign_in("Op", PIN)
        record = sequencer.run("A-2", lot="L7").record
    store.label_take(record, Label.GOOD, user_name="Eng")
    assert (record.operator, record.lot, store.list_label_history(record)[0].user_name) == ("Op", "L7", "Op")


def test_reverting_to_an_older_version_requires_an_engineer(store, phone):
    store.register_recipe(phone)
    store.register_recipe(modify_recipe(phone))
    assert add_users(store).register_recipe(modify_recipe(phone)) == 2
    with pytest.raises(AccessDeniedError):
        store.register_recipe(phone)


def test_training_job_is_authorized_as_the_user_who_started_it(store, phone):
    arguments = (run_training_job, phone, TrainingOptions(), phone.judge, True, "Eng", None)
    with pytest.raises(AccessDeniedError):
        create_store_job(add_users(store), *arguments)(print)
    store.access.sign_in("Eng", PIN)
    with pytest.raises(StationError, match="no labelled units"):
        create_store_job(store, *arguments)(print)


def test_revoked_role_takes_effect_immediately_in_every_process(store):
    add_users(store).access.sign_in("Eng", PIN)
    other = store.users.add_user("Other", Role.ENGINEER, PIN)
    with Store(store.root, user=other) as other_store:
        other_store.users.set_role("Eng", Role.QA)
    assert (store.access.is_authorized(), store.access.is_authorized(allow_qa=True)) == (False, True)


def test_removing_the_last_engineer_requires_an_explicit_flag(store):
    add_users(store).access.sign_in("Eng", PIN)
    for operation in (lambda: store.users.remove_user("Eng"), lambda: store.users.set_role("Eng", Role.QA)):
        with pytest.raises(StationError, match="last engineer"):
            operation()
    store.users.remove_user("Eng", allow_last_engineer=True)
    assert (store.access.user, store.access.is_authorized()) == (None, True)


def test_lockout_persists_across_restarts_and_doubles(store, monkeypatch):
    add_users(store)
    clock = [time.time()]
    monkeypatch.setattr("station.store.access_control.time.time", lambda: clock[0])
    for _ in range(MAX_FAILED_ATTEMPTS):
        with pytest.raises(StationError, match="not the PIN"):
            store.access.sign_in("Eng", "0000")
    with Store(store.root) as reopened, pytest.raises(StationError, match="in 30 s"):
        reopened.access.sign_in("Eng", PIN)
    clock[0] += 31
    for pin, message in (("0000", "not the PIN"), (PIN, "in 60 s")):
        with pytest.raises(StationError, match=message):
            store.access.sign_in("Eng", pin)
    clock[0] += 61
    assert store.access.sign_in("Eng", PIN).role is Role.ENGINEER
    assert len(store.events.find_events("Eng", ["wrong_pin"])) == MAX_FAILED_ATTEMPTS + 1


def test_users_can_change_their_own_pin(store):
    add_users(store).access.sign_in("Op", PIN)
    store.users.set_pin("op", "1357")
    assert store.access.sign_in("Op", "１３５７").name == "Op"


def test_a_pin_is_stored_as_a_salted_scrypt_hash():
    first, second = HashedPin.from_pin(PIN), HashedPin.from_pin(PIN)
    assert first.scrypt != second.scrypt
    assert (
        first.scrypt
        == hashlib.scrypt(PIN.encode(), salt=bytes.fromhex(first.salt), n=first.n, r=8, p=1, dklen=32).hex()
    )


@pytest.mark.parametrize(("name", "pin"), [(" ", PIN), ("a\nb", PIN), ("x" * 61, PIN), ("OP", PIN), ("张伟", "123")])
def test_invalid_names_and_pins_are_rejected(store, name, pin):
    store.users.add_user("Op", Role.OPERATOR, PIN)
    with pytest.raises(StationError):
        store.users.add_user(name, Role.OPERATOR, pin)
    assert len(store.users.list_users()) == 1


@pytest.mark.parametrize("content", ["", "[]", "{}", json.dumps({"format_version": 1, "people": [{"name": "x"}]})])
def test_corrupt_user_registry_blocks_changes_but_not_testing(store, phone, content):
    store.register_recipe(phone)
    (add_users(store).root / USERS_FILE).write_text(content)
    with pytest.raises(StationError, match="cannot be read"):
        store.calibrations.add_profile(PROFILE)
    assert store.register_recipe(phone) == 1
