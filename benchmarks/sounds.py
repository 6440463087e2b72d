"""Sound classification on three public data sets: the papers' presets, the default and scikit-learn, on equal splits.

BUZZLINE_TEST_DATA=... uv run python -m benchmarks.sounds [horns] [music] [genres] [hall] [ablation] [cnn]

The last three run only when named.
"""

import os
import sys
import time
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
from scipy.io import loadmat
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.librosa_peer import import_librosa
from station.audio.files import find_audio_files
from station.domain.take import Take
from station.sound_classification import vmd
from station.sound_classification.cepstra import compute_deltas
from station.sound_classification.clip_directory import list_clips, read_clip_directory
from station.sound_classification.clips import read_clip
from station.sound_classification.evaluation import evaluate_splits
from station.sound_classification.examples import Example, ExampleSet
from station.sound_classification.features import (
    MAP_FRAMING,
    add_noise,
    extract_training_rows,
    find_loud_segments,
    get_feature_names,
)
from station.sound_classification.noise.classifier import NoiseClassifier
from station.sound_classification.presets import DEFAULT_PRESET, PRESETS, FeatureSet, Ranking

librosa = import_librosa()

DATA_DIRECTORY = Path(os.environ.get("BUZZLINE_TEST_DATA", ""))
HORNS_DIRECTORY, HORNS_HZ = DATA_DIRECTORY / "horn_birds_thunder", 16_000
NOISE_SNR_DB = 5
BASELINES = {
    "MLP": lambda: make_pipeline(StandardScaler(), MLPClassifier(max_iter=500, random_state=0)),
    "SVM": lambda: make_pipeline(StandardScaler(), SVC(C=10)),
    "extra trees": lambda: ExtraTreesClassifier(300, random_state=0),
}


def evaluate_method(title, examples, method, test_masks):
    start_s = time.process_time()
    accuracy = evaluate_splits(examples, method, test_masks).accuracy
    print(f"  {title:<22} {accuracy}, {(time.process_time() - start_s) / len(test_masks):.1f} s a training", flush=True)


def evaluate_baselines(rows, labels, test_masks):
    for name, learner in BASELINES.items():
        correct = [
            learner().fit(rows[~test_mask], labels[~test_mask]).predict(rows[test_mask]) == labels[test_mask]
            for test_mask in test_masks
        ]
        print(f"  {'stock ' + name:<22} {np.concatenate(correct).mean():.2%}", flush=True)


def compute_moments(cepstra):
    return np.concatenate([cepstra.mean(axis=0), cepstra.std(axis=0), compute_deltas(cepstra).std(axis=0)])


def get_official_folds(examples):
    folds = np.array([item.fold for item in examples.items])
    return [folds == fold for fold in np.unique(folds)]


def run_horns():
    print("horn_birds_thunder, official folds")
    for name in (DEFAULT_PRESET, "fusion"):
        examples = read_clip_directory(HORNS_DIRECTORY, PRESETS[name])
        evaluate_method(name, examples, PRESETS[name], get_official_folds(examples))
    rng = np.random.default_rng(0)
    random_splits = [rng.permutation(len(examples.items)) < 0.15 * len(examples.items) for _ in range(20)]
    # Deng's splits are random, so one source recording may be on both sides.
    evaluate_method("fusion, Deng's splits", examples, PRESETS["fusion"], random_splits)
    sounds = (soundfile.read(HORNS_DIRECTORY / item.name, dtype="float32")[0] for item in examples.items)
    rows = np.array([compute_moments(librosa.feature.mfcc(y=sound, sr=HORNS_HZ).T) for sound in sounds])
    evaluate_baselines(rows, examples.labels, get_official_folds(examples))


def run_ablation():
    """Reproduce Deng's ablation table. White noise is added to both the training and the test clips."""
    clips, rng, paper = list_clips(HORNS_DIRECTORY)[0], np.random.default_rng(0), replace(PRESETS["fusion"], vmd=False)
    methods = {
        "LPCC": replace(paper, features=FeatureSet.LPCC, ranking=Ranking.NONE),
        "MFCC": replace(paper, features=FeatureSet.MFCC, ranking=Ranking.NONE),
        "Fisher": replace(paper, ranking=Ranking.FISHER),
        "ReliefF": paper,
    }
    clean, classes = [read_clip(clip.path, HORNS_HZ) for clip in clips], tuple(sorted({clip.label for clip in clips}))
    noisy = [add_noise(sound, NOISE_SNR_DB, rng, slope=0) for sound in clean]
    for condition, sounds in (("clean", clean), (f"{NOISE_SNR_DB} dB SNR", noisy)):
        for use_vmd in (False, True):
            signals, results = [vmd.reconstruct_from_main_modes(sound) for sound in sounds] if use_vmd else sounds, []
            for name, method in (methods | ({} if use_vmd else {DEFAULT_PRESET: PRESETS[DEFAULT_PRESET]})).items():
                items = [
                    Example(
                        clip.name, clip.label, clip.source, *extract_training_rows(sound, HORNS_HZ, method), clip.fold
                    )
                    for clip, sound in zip(clips, signals, strict=True)
                ]
                examples = ExampleSet(items, classes, get_feature_names(method.features), HORNS_HZ)
                results.append(
                    f"{name} {evaluate_splits(examples, method, get_official_folds(examples)).accuracy.estimate:.1%}"
                )
            print(f"  {condition}, {'with' if use_vmd else 'without'} VMD: {', '.join(results)}", flush=True)


def run_music():
    table = np.vstack([loadmat(DATA_DIRECTORY / "music4" / f"data{n}.mat")[f"c{n}"] for n in range(1, 5)])
    rows, labels, indexes = table[:, 1:], table[:, 0].astype(int), np.arange(len(table))
    splits = {
        "five random 1500/500 splits": (1, [np.random.default_rng(s).permutation(indexes) < 500 for s in range(1, 6)]),
        "each piece's last quarter held out": (25, [indexes % 500 >= 375]),  # neighbouring frames are one source
    }
    for title, (frames_per_source, test_masks) in splits.items():
        print(f"music4, {title}")
        items = [
            Example(str(index), str(labels[index]), str(index // frames_per_source), rows[index][None])
            for index in indexes
        ]
        examples = ExampleSet(items, ("1", "2", "3", "4"), get_feature_names(FeatureSet.CEPSTRA))
        for name in (DEFAULT_PRESET, "momentum"):
            evaluate_method(name, examples, PRESETS[name], test_masks)
        evaluate_baselines(rows, labels, test_masks)


def run_ambient_noise():
    """Evaluate on hall_noise.

    The default and the built-in noise classifier were developed on it, so both are optimistic.
    """
    print("hall_noise, five folds by source")
    examples = read_clip_directory(DATA_DIRECTORY / "hall_noise", PRESETS[DEFAULT_PRESET])
    test_masks = [examples.assign_folds(5, 0) == fold for fold in range(5)]
    evaluate_method(DEFAULT_PRESET, examples, PRESETS[DEFAULT_PRESET], test_masks)
    sounds = (soundfile.read(DATA_DIRECTORY / "hall_noise" / item.name, dtype="float32") for item in examples.items)
    evaluate_baselines(
        np.array([compute_moments(librosa.feature.mfcc(y=y, sr=hz).T) for y, hz in sounds]), examples.labels, test_masks
    )

    print("The built-in noise classifier, on each real clip's loudest half second")
    for directory in (
        HORNS_DIRECTORY / "car_horn",
        DATA_DIRECTORY / "speech",
        *sorted((DATA_DIRECTORY / "hall_noise").iterdir()),
    ):
        segments = (
            find_loud_segments(read_clip(path, HORNS_HZ), HORNS_HZ // 2, 1)[0] for path in find_audio_files(directory)
        )
        counts = Counter(NoiseClassifier().classify_noise(Take(HORNS_HZ, segment, segment)) for segment in segments)
        print(f"  {directory.name:<22} {dict(counts)}")


def load_genre_examples():
    arrays = np.load(DATA_DIRECTORY / "gtzan_mfcc" / "maps.npz")
    tracks = zip(arrays["mfcc"].astype(np.float32), arrays["genre"], arrays["track"], arrays["fold"], strict=True)
    items = [Example(str(track), str(genre), str(track), m.T, fold=str(fold)) for m, genre, track, fold in tracks]
    classes = tuple(sorted({item.label for item in items}))
    return ExampleSet(items, classes, get_feature_names(FeatureSet.MAP), MAP_FRAMING.rate_hz)


def run_genres():
    print("gtzan_mfcc, its folds; it has no audio, so the default learner gets the stock learners' moments")
    examples = load_genre_examples()
    items = [replace(item, rows=compute_moments(item.rows)[None]) for item in examples.items]
    as_table = ExampleSet(items, examples.classes, tuple(map(str, range(items[0].rows.size))))
    evaluate_method(DEFAULT_PRESET, as_table, PRESETS[DEFAULT_PRESET], get_official_folds(examples))
    evaluate_baselines(np.vstack([item.rows for item in items]), examples.labels, get_official_folds(examples))


def run_cnn():
    print("gtzan_mfcc, its folds")
    examples = load_genre_examples()
    evaluate_method("cnn", examples, PRESETS["cnn"], get_official_folds(examples))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    parts = {
        "horns": run_horns,
        "music": run_music,
        "genres": run_genres,
        "hall": run_ambient_noise,
        "ablation": run_ablation,
        "cnn": run_cnn,
    }
    for part_name in sys.argv[1:] or ("horns", "music", "genres"):
        parts[part_name]()
