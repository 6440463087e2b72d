"""Prediction with a tone's judge, and the reason for a failure."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from calibration.message import Message
from station.analysis.tone_timing import get_timing_edges_hz
from station.domain.stimuli import Tone
from station.domain.tone_bands import get_tone_bands_hz
from station.domain.verdict import Reason
from station.judge.core.ensemble import Ensemble
from station.judge.core.feature_maps import FeatureMaps
from station.judge.core.model import Judge, Method
from station.judge.core.results import Prediction, describe_steady_noise, format_hz_range, unpack_arrays
from station.judge.limits import LimitCurve
from station.judge.perceptual.localisation import REASON_PREFIXES
from station.judge.tone.network import NOVELTY_SIGMAS, combine_logits, compute_network_inputs, compute_novelty_logits
from station.judge.tone.reference import ToneReference
from station.ml.network import apply_sigmoid

EXTENT_FRACTION = 0.7  # Of the highest z-score, for the bands that a reason names. Heuristic; not optimised.


def predict_tone(judge: Judge, tone: Tone, maps: FeatureMaps) -> Prediction:
    reference = unpack_arrays("tone", ToneReference, judge)

    def predict_from_maps(source: FeatureMaps) -> Prediction:
        logit, code = _compute_logit(judge, reference, source)
        return Prediction(logit, lambda: _describe_failure(code, judge, tone, reference, source))

    prediction = predict_from_maps(maps)
    if (denoised := reference.subtract_noise(maps, tone, judge.calibration_db)) is None:
        return prediction
    if judge.method is Method.PAPER and reference.is_raised_by_noise(maps, denoised, judge.calibration_db):
        # This network's output can fall as noise rises, so it passes no unit under noise.
        prediction = replace(prediction, logit=max(prediction.logit, 0))
    rise_db = float(np.median(reference.measure_floor_rise_db(maps, tone, judge.calibration_db)))
    return replace(
        prediction,
        predict_denoised=lambda: predict_from_maps(denoised),
        noise_reason=describe_steady_noise(rise_db) if rise_db else None,
    )


def _compute_logit(judge: Judge, reference: ToneReference, maps: FeatureMaps) -> tuple[float, str]:
    """Return the logit, and the reason code if it fails the unit: `unfamiliar` if only the novelty detector does."""
    if judge.method is Method.LIMITS:
        return unpack_arrays("limit", LimitCurve, judge).compute_logit(maps), "rub_buzz"
    if judge.method is Method.PAPER:
        rows = maps.rub_buzz[None].astype(float)
        return float(unpack_arrays("networks", Ensemble, judge).predict_logits(rows)[0]), "rub_buzz"
    z_scores = reference.compute_z_scores(maps, judge.calibration_db)[None]
    if "networks/weights" not in judge.arrays:
        return float(compute_novelty_logits(z_scores, 0)[0]), "unfamiliar"
    logits = unpack_arrays("networks", Ensemble, judge).predict_logits(compute_network_inputs(z_scores))
    code = "rub_buzz" if apply_sigmoid(logits)[0] >= judge.threshold else "unfamiliar"
    return float(combine_logits(logits, z_scores, float(judge.arrays["guard/logit"][0]))[0]), code


def _describe_failure(code: str, judge: Judge, tone: Tone, reference: ToneReference, maps: FeatureMaps) -> Reason:
    """Return a reason with the frequency range and the excess of the feature with the highest z-score."""
    z_scores, offset_db = (
        reference.compute_z_scores(maps, judge.calibration_db),
        maps.get_gain_offset_db(judge.calibration_db),
    )
    band_z_scores, timing_z_scores = np.split(z_scores, [maps.views.size])
    # A sparse rattle raises the peak in a wide band, and no band's mean power.
    if judge.method is Method.NETWORK and band_z_scores.max() < min(NOVELTY_SIGMAS, timing_z_scores.max()):
        measure, band = np.unravel_index(timing_z_scores.argmax(), maps.timing.shape)
        start_hz, stop_hz = map(float, get_timing_edges_hz(tone.sample_rate_hz)[band : band + 2])
        excess_db = float((maps.timing - reference.timing_db)[measure, band]) + offset_db
    else:
        view, band = np.unravel_index(band_z_scores.argmax(), maps.views.shape)
        view_z_scores = band_z_scores.reshape(maps.views.shape)[view]
        regions = ndimage.label(view_z_scores >= min(EXTENT_FRACTION * view_z_scores[band], view_z_scores[band]))[0]
        in_extent = regions == regions[band]
        start_hz, stop_hz = map(float, np.array(get_tone_bands_hz(tone))[in_extent][[0, -1]])
        excess_db = float((maps.views - reference.views_db)[view, in_extent].max()) + offset_db
    text = Message(
        t"{REASON_PREFIXES[code]:t} at {format_hz_range(start_hz, stop_hz)} during the tone, "
        t"{excess_db:.0f} dB above good units"
    )
    return Reason(code, text, start_hz, stop_hz, excess_db)
