"""Additional features for a station with one microphone, where only shape separates ambient noise from a defect.

A defect is phase-locked to the cone, and starts and stops with its motion. Ambient noise occurs at any time, and has a
decay.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from station.analysis.frames import Grid
from station.judge.perceptual.level_features import GLOBAL_FEATURE_COUNT, compute_phase_locking
from station.judge.perceptual.pooling import (
    RATIO_FLOOR,
    compute_zone_peaks,
    concatenate_as_db,
    pool_bands,
    pool_columns,
)

CYCLE_COLUMNS = (4, 12, 32)  # Window lengths for phase locking. Heuristic: short to long; not optimised.
TIME_ZONE_COUNT, COARSE_ZONE_COUNT = 10, 6  # Heuristic: coarse positions in the sweep; not optimised.
MIN_LEVEL_DB = -2  # Heuristic: the shape of a fainter sound is noise; not optimised.
MIN_PEAK_RATIO = 1.2  # Heuristic: just above the audibility threshold of 1; not optimised.
MAX_ENVELOPE_DB = 10  # Heuristic: keeps gross defects from dominating training; not optimised.
# In columns from the peak. Heuristic: about logarithmic, to resolve attack and decay; not optimised.
SEGMENT_EDGES = np.array([-24, -12, -6, -3, -1, 2, 4, 7, 13, 25])
# Offset ranges from a cell. Heuristic: the surroundings of short and long bursts; not optimised.
NEAR_COLUMNS, FAR_COLUMNS = (5, 15), (8, 40)


def compute_shape_features(ratios: Grid, timing: Grid, levels_db: Grid) -> Grid:
    """Return a vector of envelope, phase-locking and burst features, for `ratios` as (view, band, column)."""
    level_db = levels_db[:GLOBAL_FEATURE_COUNT].mean(keepdims=True)
    has_shape = level_db > MIN_LEVEL_DB
    cells = pool_columns(pool_bands(ratios.max(axis=0), 3), 3).clip(0)
    envelope_db = concatenate_as_db(compute_zone_peaks(cells.max(axis=0), TIME_ZONE_COUNT))
    phase_locking = [10 * compute_phase_locking(timing, timing[0], columns) for columns in CYCLE_COLUMNS]
    neighbour_peaks = np.maximum(
        _compute_following_max(cells, *NEAR_COLUMNS), _compute_following_max(cells[:, ::-1], *NEAR_COLUMNS)[:, ::-1]
    )
    bursts = [
        cells / (1 + 3 * surrounding) for surrounding in (neighbour_peaks, _compute_following_max(cells, *FAR_COLUMNS))
    ]
    return np.concatenate(
        [
            _compute_peak_features(ratios),
            level_db / 2,
            has_shape * (levels_db[:GLOBAL_FEATURE_COUNT].reshape(-1, 2).max(axis=1) - level_db),
            envelope_db.clip(None, MAX_ENVELOPE_DB),
            has_shape * (envelope_db - envelope_db.max()).clip(-15) / 2,
            concatenate_as_db(
                *(values.max(axis=1) for values in phase_locking),
                *(values.sum(axis=0).max(keepdims=True) for values in phase_locking),
                compute_zone_peaks(phase_locking[1].max(axis=0), COARSE_ZONE_COUNT),
                *(compute_zone_peaks(values.max(axis=0), COARSE_ZONE_COUNT) for values in bursts),
            ),
        ]
    )


def _compute_peak_features(ratios: Grid) -> Grid:
    """Return the attack and decay of the peak, in its band and over all bands, then its spectrum and position."""
    cells = pool_bands(ratios.max(axis=0), 3).clip(0)
    band, column = np.unravel_index(cells.argmax(), cells.shape)
    half_width = int(SEGMENT_EDGES[-1])
    peak_window = np.pad(cells, ((0, 0), (half_width, half_width)))[:, column : column + 2 * half_width]
    envelope = np.add.reduceat(peak_window, half_width + SEGMENT_EDGES[:-1], axis=1) / np.diff(SEGMENT_EDGES).astype(
        np.float32
    )
    peak = cells[band, column] + RATIO_FLOOR
    before, after = (
        peak_window[:, half_width - 9 : half_width - 2].mean(axis=1).max(),
        peak_window[:, half_width + 3 : half_width + 10].mean(axis=1).max(),
    )
    shape_db = concatenate_as_db(
        envelope[band] / peak,
        envelope.mean(axis=0) / (cells[:, column].mean() + RATIO_FLOOR),
        compute_zone_peaks(peak_window[:, half_width - 1 : half_width + 2].max(axis=1), 5) / peak,
        np.array([after / peak, before / peak, (after + 0.3) / (before + 0.3)]),
    )
    return np.asarray((peak > MIN_PEAK_RATIO) * np.append(shape_db, 10 * np.divide((band, column), cells.shape)), "f4")


def _compute_following_max(cells: Grid, min_offset: int, max_offset: int) -> Grid:
    padded = np.pad(cells, ((0, 0), (0, max_offset)), "edge")[:, min_offset:-1]
    return np.asarray(np.moveaxis(sliding_window_view(padded, max_offset - min_offset, axis=1), 2, 0)[::2].max(axis=0))
