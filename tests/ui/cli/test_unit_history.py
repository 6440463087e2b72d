"""Bad labels and reference units on the command line."""

from functools import partial

import numpy as np
import soundfile

from station.domain.verdict import Label
from station.store.take_file import read_recording
from station.store.takes import TakeFilter
from tests.station.checks.rig import copy_recipe
from tests.station.sequencer.test_shift import SHIFT_CHECK


def test_a_unit_that_is_labelled_bad_fails_until_a_retest_is_allowed(buzzline, trained_store, tmp_path):
    store_options = ("--store", trained_store.root, "--json")
    options = ("--device", "simulated", *store_options)
    run_test = partial(buzzline, "test", "phone", "--serial", "GOOD-1", *options)
    assert run_test().status == 0
    record = trained_store.takes.find_latest_take(TakeFilter(serial="GOOD-1"))
    trained_store.label_take(record, Label.BAD, user_name="Listener")
    take = read_recording(record.path).take
    soundfile.write(tmp_path / "good-1.wav", np.column_stack(list(take.channels.values())), take.rate_hz, "PCM_24")

    for result in (run_test(), buzzline("judge", "phone", tmp_path / "good-1.wav", "--log", *options)):
        assert (result.status, result.get_column("verdict"), "is labelled bad" in result.err) == (1, ["fail"], True)
        assert "labelled bad by Listener" in result.rows[0]["reasons"][0]
        assert trained_store.takes.find_latest_take(TakeFilter(serial="GOOD-1")).decision.verdict == "fail"

    assert buzzline("allow-retest", "phone", "good-1", *store_options).status == 0
    assert run_test().status == 0
    trained_store.label_take(record, Label.BAD)  # the permission covered the earlier label only
    assert run_test().status == 1


def test_a_golden_unit_is_not_printed_as_a_shippable_pass(buzzline, phone, trained_store):
    trained_store.register_recipe(copy_recipe(phone, shift_check=SHIFT_CHECK))
    options = ("--device", "simulated", "--store", trained_store.root, "--json")
    result = buzzline("test", "phone", "--serial", "GOLDEN-1", *options)
    assert (result.status, result.get_column("verdict"), result.get_column("purpose")) == (1, ["unjudged"], ["check"])
    for command in (
        ("units",),
        ("report", "phone", "--serial", "GOLDEN-1"),
        ("judge", "phone", result.rows[0]["path"]),
    ):
        listed = buzzline(*command, *options[2:])
        assert (listed.rows[-1]["verdict"], listed.rows[-1]["purpose"]) == ("unjudged", "check")
        assert (listed.status, "no active judge" in listed.err) == (int(command[0] == "judge"), False)
        assert "reference" in buzzline(*command, *options[2:-1]).out.lower()
    assert buzzline("test", "phone", "--serial", "GOLDEN-1", *options[:-1]).out.startswith("REFERENCE GOLDEN-1")
