"""The good units' levels in a tone, and a take's excess over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy import ndimage

from station.analysis.frames import power_to_db
from station.analysis.result import Floats
from station.analysis.tone_ambient import (
    MIN_EVENT_FRACTION,
    MIN_RESOLVED_HZ,
    RAISED_FLOOR_MARGIN,
    get_regular_band_mask,
    subtract_ambient_noise,
)
from station.common.keys import key
from station.domain.stimuli import Tone
from station.domain.tone_bands import get_tone_bands_hz
from station.judge.core.feature_maps import FeatureMaps, Levels, to_power

# All of these are heuristics, and not optimised.
SMOOTHING_BANDS = 3  # an octave
MIN_MODULATION = 0.1  # of the mean power; below it, the modulated power is the estimate's own variance
MIN_SIGMA_DB = 0.8
MIN_REGULAR_SIGMA_DB = 3  # the low orders vary widely among good units, and the fundamental masks them
SIGMA_PRIOR_COUNT = 8  # widens the standard deviations of a small sample by sqrt(1 + SIGMA_PRIOR_COUNT / count)
MIN_FLOOR_RISE_DB, MIN_BAND_FLOOR_RISE_DB = 2, 10  # of the pauses: the median of the bands, and a single band
MIN_NOISE_SIGMAS = 3
UPPER_QUANTILE, UPPER_QUANTILE_SIGMAS = 0.85, 1.036  # of a normal distribution


def compute_levels_db(maps: FeatureMaps, calibration_db: float | None) -> Floats:
    """Return the noise and the harmonics, smoothed over SMOOTHING_BANDS, then the timing measures, as (feature,)."""
    views_db = ndimage.uniform_filter1d(maps.views.astype(np.float64), SMOOTHING_BANDS, mode="nearest")
    mean, modulated, peak = to_power(maps.timing)
    timing_db = power_to_db(np.stack([mean, modulated + MIN_MODULATION * mean, peak]))
    levels_db: Floats = np.append(views_db, timing_db)
    return levels_db + maps.get_gain_offset_db(calibration_db)


@dataclass(frozen=True, eq=False)
class ToneReference:
    median_db: Floats = field(metadata=key("median_db"))  # (feature,)
    sigma_db: Floats = field(metadata=key("sigma_db"))
    views_db: Floats = field(metadata=key("bands_db"))  # (2, band): the median noise and harmonics
    timing_db: Floats = field(metadata=key("timing_db"))  # (measure, wide band)
    pause_db: Floats = field(metadata=key("pause_db"))  # (band,)

    @classmethod
    def fit(cls, good_takes: Sequence[FeatureMaps], tone: Tone, calibration_db: float | None) -> Self:
        """Fit the reference from quantiles, which are robust to a noisy or mislabelled take."""
        levels_db = np.array([compute_levels_db(maps, calibration_db) for maps in good_takes])
        lower_db, median_db, upper_db = np.quantile(levels_db, (1 - UPPER_QUANTILE, 0.5, UPPER_QUANTILE), axis=0)
        sigma_db = np.maximum(upper_db - median_db, (upper_db - lower_db) / 2) / UPPER_QUANTILE_SIGMAS
        min_sigma_db, is_regular = np.full(median_db.size, MIN_SIGMA_DB), get_regular_band_mask(tone)
        min_sigma_db[is_regular.size + np.flatnonzero(is_regular)] = MIN_REGULAR_SIGMA_DB

        def compute_median_db(get_map: Callable[[FeatureMaps], Levels]) -> Floats:
            levels = [get_map(maps).astype(float) + maps.get_gain_offset_db(calibration_db) for maps in good_takes]
            return np.asarray(np.median(levels, axis=0))

        return cls(
            median_db,
            np.maximum(sigma_db * np.sqrt(1 + SIGMA_PRIOR_COUNT / len(good_takes)), min_sigma_db),
            compute_median_db(lambda maps: maps.views),
            compute_median_db(lambda maps: maps.timing),
            compute_median_db(lambda maps: maps.pause),
        )

    def compute_z_scores(self, maps: FeatureMaps, calibration_db: float | None) -> Floats:
        """Return each feature's excess over the good units in standard deviations, as (feature,)."""
        return (compute_levels_db(maps, calibration_db) - self.median_db) / self.sigma_db

    def measure_floor_rise_db(self, maps: FeatureMaps, tone: Tone, calibration_db: float | None) -> Floats:
        """Return the rise of the noise in the pauses over the good units', as (band,); 0 where it is insignificant."""
        rise_db = maps.pause - self.pause_db + maps.get_gain_offset_db(calibration_db)
        is_resolved = np.array(get_tone_bands_hz(tone)) >= MIN_RESOLVED_HZ
        broadband_db = float(np.median(rise_db[is_resolved]))
        if broadband_db > MIN_FLOOR_RISE_DB:
            return np.asarray(np.maximum(rise_db, broadband_db))
        return np.where(rise_db > MIN_BAND_FLOOR_RISE_DB, rise_db, 0)

    def subtract_noise(self, maps: FeatureMaps, tone: Tone, calibration_db: float | None) -> FeatureMaps | None:
        """Return `maps` minus the upper bound of ambient noise, but not below the good units; or None without noise."""
        assert maps.ambient is not None, "get_tone_maps sets ambient"
        event_fraction, rise_db = to_power(maps.ambient), self.measure_floor_rise_db(maps, tone, calibration_db)
        if event_fraction.max() < MIN_EVENT_FRACTION / 2 and not rise_db.any():
            return None
        offset_db, power = maps.get_gain_offset_db(calibration_db), to_power(maps.views).astype(np.float64)
        good_power = to_power(self.views_db, -offset_db)
        steady_power = (
            RAISED_FLOOR_MARGIN * to_power(self.pause_db, -offset_db).astype(np.float64) * (to_power(rise_db) - 1)
        )
        denoised = subtract_ambient_noise(tone, power, event_fraction.astype(np.float64), steady_power)
        change_db = power_to_db(np.clip(good_power, denoised, power) / power)
        # The timing measures cannot be separated from the noise, so only the bands can still fail the unit.
        timing_db = np.minimum(maps.timing, self.timing_db - offset_db)
        return replace(
            maps,
            views=(maps.views + change_db).astype(np.float16),
            timing=timing_db.astype(np.float16),
            rub_buzz=(maps.rub_buzz + change_db.ravel()).astype(np.float16),
        )

    def is_raised_by_noise(self, maps: FeatureMaps, denoised: FeatureMaps, calibration_db: float | None) -> bool:
        """Return whether ambient noise may be the cause of a feature above MIN_NOISE_SIGMAS."""
        measured_z, denoised_z = (self.compute_z_scores(each, calibration_db) for each in (maps, denoised))
        return bool(np.any((measured_z > MIN_NOISE_SIGMAS) & (denoised_z < measured_z - 1)))
