import pickle
from dataclasses import replace

import numpy as np
import pytest

from station.analysis.pipeline import analyse_take
from station.analysis.sweep import get_stimulus
from station.common.errors import StationError
from station.simulator.ambient_noise import EVENT_KINDS, AmbientNoise
from station.simulator.line import SimulatedLine
from station.sound_classification.noise.classifier import NoiseClassifier, get_active_noise_classifier
from station.sound_classification.noise.labels import list_noisy_takes, read_noise_labels, set_noise_label
from station.sound_classification.noise.training import get_last_clip_directory, train_from_labelled_noises
from tests.station.sound_classification.clips import write_clips
from tests.station.sound_classification.noisy_takes import record_noisy_take, store_noisy_takes


@pytest.mark.parametrize("kind", [*EVENT_KINDS, None])
def test_builtin_classifier_recognises_simulated_noises(phone, kind):
    """The model file is from an earlier version, so this also pins the file format and the features."""
    line, classifier = (
        SimulatedLine(phone.sweep, seed=11, ambient=AmbientNoise(event_db_spl=(90, 100), enclosure_loss_db=15)),
        NoiseClassifier(),
    )
    takes = [record_noisy_take(line, number, kind) for number in range(3)]
    assert {pickle.loads(pickle.dumps(classifier)).classify_noise(take) for take in takes} == {kind or "unknown"}
    residual = analyse_take(takes[0], get_stimulus(phone.sweep)).residual
    assert classifier.classify_noise(replace(takes[0], ambient=None), residual) == (kind or "unknown")


@pytest.mark.parametrize("value", [0, np.nan])
def test_dead_ambient_input_is_classified_as_unknown(phone, value):
    take = record_noisy_take(SimulatedLine(phone.sweep), 1, "horn")
    assert NoiseClassifier().classify_noise(replace(take, ambient=np.full_like(take.ambient, value))) == "unknown"


def test_retraining_learns_user_labelled_noises(store, phone, tmp_path, monkeypatch):
    monkeypatch.setattr("station.sound_classification.noise.training.SIMULATED_EXAMPLES_PER_CLASS", 10)
    with pytest.raises(StationError, match="No noise has been labelled"):
        train_from_labelled_noises(store, simulated=False)
    store_noisy_takes(store, phone, ["siren"] * 5)
    first, *others = list_noisy_takes(store, simulated=False)
    for noisy in (first, *others):
        assert noisy.predicted_class == "unknown"
        set_noise_label(store, noisy.take, " Fire-Siren")
    set_noise_label(store, first.take, None)
    assert list(read_noise_labels(store).values()) == ["fire_siren"] * 4

    clips = write_clips(tmp_path / "ambient", 3, kinds=["ticks"])
    result = train_from_labelled_noises(store, simulated=False, clip_directory=clips)
    assert (result.counts, result.incorrect_count, get_last_clip_directory(store, simulated=False)) == (
        {"fire_siren": 4, "ticks": 3},
        0,
        clips,
    )
    line, classifier = SimulatedLine(phone.sweep, seed=3), get_active_noise_classifier(store.root)
    assert [classifier.classify_noise(record_noisy_take(line, 50, kind)) for kind in ("siren", "air_gun")] == [
        "fire_siren",
        "air_gun",
    ]
    assert get_active_noise_classifier(store.root, simulated=True) == NoiseClassifier()
