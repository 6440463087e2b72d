import pytest

from station.common.errors import StationError
from station.domain.verdict import Label, Verdict
from station.judge.core.model import Method
from station.judge.core.options import TrainingOptions
from station.store.takes import TakeFilter
from station.training.examples import list_training_takes, load_examples
from station.training.label_import import import_recordings
from station.training.store_training import train_from_store
from tests.station.store.factories import RECIPE, make_record

LIMITS_OPTIONS = TrainingOptions(method=Method.LIMITS)


def test_training_uses_only_labelled_valid_takes_of_requested_unit_type(store):
    store.takes.add_take(make_record("unlabelled"))
    for pending_record in (
        make_record("real"),
        make_record("simulated", simulated=True),
        make_record("noisy", Verdict.RETEST),
    ):
        store.label_take(store.takes.add_take(pending_record), Label.GOOD)
    for simulated, serial in ((False, "real"), (True, "simulated")):
        examples = load_examples(list_training_takes(store, RECIPE, simulated=simulated), RECIPE.steps[0], pytest.fail)
        assert [example.serial for example in examples] == [serial]


def test_real_labels_take_precedence_and_corrupt_take_is_reported(trained_store, phone, recordings):
    assert train_from_store(trained_store, phone, LIMITS_OPTIONS).stored.simulated
    import_recordings(trained_store, phone, recordings)
    corrupt_path = trained_store.takes.find_latest_take(TakeFilter(serial="G00")).path
    corrupt_path.write_bytes(b"")
    result = train_from_store(trained_store, phone, LIMITS_OPTIONS)
    assert not result.stored.simulated
    assert [str(corrupt_path) in message for message in result.read_errors] == [True]
    assert trained_store.judges.get_deployed_versions("phone", simulated=False) == (None, None)


def test_missing_training_data_raises_specific_error(store):
    with pytest.raises(StationError, match="no labelled units"):
        train_from_store(store, RECIPE, LIMITS_OPTIONS)
    store.label_take(store.takes.add_take(make_record()), Label.GOOD)
    louder_recipe = RECIPE.model_copy(update={"sweep": RECIPE.sweep.model_copy(update={"level_vrms": 2.0})})
    with pytest.raises(StationError, match="another sweep"):
        train_from_store(store, louder_recipe, LIMITS_OPTIONS)
