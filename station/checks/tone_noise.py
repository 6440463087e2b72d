"""Estimation of whether ambient noise alone could have put a tone's value outside its limit."""

import numpy as np

from station.analysis.frames import power_to_db
from station.analysis.measurement import Measurement
from station.analysis.result import Analysis, Floats
from station.analysis.tone_ambient import (
    BAND_CURVES,
    HARMONIC_MARGIN,
    RAISED_FLOOR_MARGIN,
    get_regular_band_mask,
    subtract_ambient_noise,
)
from station.checks.evaluation import compare_with_mask
from station.domain.check_limits import Limit, Mask
from station.domain.stimuli import Tone
from station.domain.verdict import CheckResult
from station.judge.core.feature_maps import to_power

MIN_NOISE_EFFECT_DB = 0.5  # below it, a marginal failure of a distortion check is attributed to the unit


def explains_tone_failure(tone: Tone, measurement: Measurement, result: CheckResult, limit: Limit) -> bool:
    """Return whether ambient noise could account for the failed `result`, and for a mask, in every failing band."""
    if result.value is None:
        return False
    if isinstance(limit, Mask):
        return _explains_mask_failure(tone, measurement, result.name, limit)
    power, denoised = _compute_band_power(tone, measurement.analysis)
    noise_power, harmonic_power = (power - denoised)[:, get_regular_band_mask(tone)].sum(axis=1)
    if result.name == "tone_level":
        nearest_db = np.clip(result.value, result.lower, result.upper)
        return bool(abs(10 ** ((nearest_db - result.value) / 20) - 1) ** 2 <= HARMONIC_MARGIN * noise_power)
    if result.upper is None or result.value <= result.upper:
        return False
    is_in_db = result.unit == "dB"
    excess_db = result.value - result.upper if is_in_db else -2 * power_to_db(np.array(result.upper / result.value))
    effect_db = -power_to_db(1 - harmonic_power / 10 ** (measurement.curves["thd"].db / 10))[0]
    return bool(effect_db >= max(float(excess_db), MIN_NOISE_EFFECT_DB))


def _explains_mask_failure(tone: Tone, measurement: Measurement, name: str, mask: Mask) -> bool:
    comparison = compare_with_mask(name, mask, measurement)
    is_failing = comparison.margins < 0
    excess_db = (comparison.values - comparison.upper)[is_failing]
    failing_bands = np.isin(measurement.curves[name].hz, comparison.hz[is_failing])

    def compute_effect_db(pause_margin: float) -> Floats:
        power, denoised = _compute_band_power(tone, measurement.analysis, pause_margin)
        return -power_to_db(denoised / power)[BAND_CURVES.index(name), failing_bands].astype(np.float64)

    effect_db = compute_effect_db(1)
    # Where noise explains most failing bands, the others may be errors of its estimate.
    if np.mean(effect_db >= excess_db) > 0.5:
        effect_db = compute_effect_db(RAISED_FLOOR_MARGIN)
    # Noise only adds power, so it never explains a value below a lower limit.
    return bool(np.all((excess_db > 0) & (effect_db >= excess_db)) and effect_db.max() >= MIN_NOISE_EFFECT_DB)


def _compute_band_power(tone: Tone, analysis: Analysis, pause_margin: float = 1) -> tuple[Floats, Floats]:
    """Return the power of BAND_CURVES re the fundamental, as measured and without ambient noise, each as (2, band)."""
    maps = analysis.maps
    power: Floats = 10 ** (np.stack([analysis.curves[name].db for name in BAND_CURVES]) / 10)
    pause_power = pause_margin * to_power(maps["pause"], -float(maps["response"][0])).astype(np.float64)
    return power, subtract_ambient_noise(tone, power, to_power(maps["event_fraction"]).astype(np.float64), pause_power)
