"""The judge of Li, Xu and Wen (2014): one 225-8-1 network on the rub-and-buzz level at 225 points of the sweep.

Source: doi 10.3969/j.issn1000-3630.2014.06.009.
"""

from dataclasses import replace

import numpy as np

from calibration.message import Message
from station.common.errors import StationError
from station.common.parallel import ProgressCallback
from station.domain.recipe import JudgeSettings
from station.domain.stimuli import StimulusSettings
from station.judge.core.ensemble import Ensemble, TrainingSet, predict_held_out_logits, train_ensemble, train_network
from station.judge.core.feature_maps import FeatureMaps
from station.judge.core.labelled_takes import MIN_BAD_UNITS, LabelledTakes
from station.judge.core.model import Judge
from station.judge.core.options import TrainingOptions
from station.judge.core.results import FitResult, Prediction, pack_arrays, unpack_arrays
from station.judge.limits import LimitCurve, predict_from_curve
from station.ml.network import compute_squared_error


def build_training_set(takes: LabelledTakes, options: TrainingOptions) -> TrainingSet:
    """Return the rub-and-buzz curves as a training set, with each point min-max scaled to [-1, 1]."""
    rows = np.array([maps.rub_buzz for maps in takes.feature_maps], float)
    minimum, maximum = rows.min(axis=0), rows.max(axis=0)
    return TrainingSet(
        rows,
        takes.is_bad,
        takes.fold_indices,
        (maximum + minimum) / 2,
        (maximum - minimum + 1e-3) / 2,
        compute_squared_error,
        0,
        options,
    )


def fit_paper_judge(
    takes: LabelledTakes,
    stimulus: StimulusSettings,
    costs: JudgeSettings,
    options: TrainingOptions,
    on_progress: ProgressCallback,
) -> FitResult:
    if (bad_unit_count := takes.count_units(takes.is_bad)) < MIN_BAD_UNITS:
        raise StationError(
            t"The paper's network needs at least {MIN_BAD_UNITS} bad units, and there are {bad_unit_count}. "
            t"Label more, or train the default method, which can start from good units alone."
        )
    training_set = build_training_set(takes, options)
    ensemble = train_ensemble(training_set, 1, on_progress)
    network_count = len(ensemble.weights)
    weights = train_network(
        training_set,
        np.ones_like(training_set.is_bad),
        ensemble.network.hidden_size,
        network_count,
        network_count + 1,
        on_progress,
    )
    arrays = pack_arrays("networks", replace(ensemble, weights=weights[None])) | pack_arrays(
        "limit", LimitCurve.fit(takes.sample_good_takes())
    )
    note = Message(
        t"One {training_set.rows.shape[1]}-{ensemble.network.hidden_size}-1 network, "
        t"which fails a unit from an output of 0.5."
    )
    return FitResult(arrays, predict_held_out_logits(ensemble, training_set.rows, training_set.fold_indices), 0, [note])


def predict_with_paper_network(judge: Judge, maps: FeatureMaps) -> Prediction:
    def get_logit(measured: FeatureMaps) -> float:
        return float(
            unpack_arrays("networks", Ensemble, judge).predict_logits(measured.rub_buzz[None].astype(float))[0]
        )

    prediction = predict_from_curve(judge, get_logit, maps)
    # This network's output can fall as noise rises, so it passes no unit over a raised floor.
    return replace(prediction, logit=max(prediction.logit, 0)) if prediction.noise_reason else prediction
