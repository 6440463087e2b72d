"""Mean pooling over sliding windows, by matrix multiplication, and max pooling over zones."""

from functools import lru_cache

import numpy as np

from station.analysis.frames import Grid, power_to_db
from station.domain.recipe import MAX_STEPS

RATIO_FLOOR = 0.03  # Heuristic: a lower ratio is noise, and its logarithm has a large variance; not optimised.
MATRICES_PER_SWEEP = 14  # an upper bound; their size is limited by MAX_COLUMNS


@lru_cache(maxsize=MAX_STEPS * MATRICES_PER_SWEEP)
def _build_pooling_matrix(size: int, width: int, step: int) -> Grid:
    """Return a matrix, as (index, window), whose columns each average one window."""
    width = min(width, size)
    starts = np.unique(np.r_[0 : size - width + 1 : step, size - width])
    indices = np.arange(size)[:, None]
    return np.asarray(((indices >= starts) & (indices < starts + width)) / width, np.float32)


def pool_columns(cells: Grid, columns: int) -> Grid:
    windows = _build_pooling_matrix(cells.shape[-1], columns, max(1, columns // 3))
    pooled: Grid = cells.reshape(-1, cells.shape[-1]) @ windows
    return pooled.reshape(*cells.shape[:-1], -1)


def pool_bands(cells: Grid, bands: int) -> Grid:
    return cells if bands == 1 else _build_pooling_matrix(cells.shape[-2], bands, 1).T @ cells


def compute_zone_peaks(values: Grid, zone_count: int) -> Grid:
    """Return the maximum in each of `zone_count` equal zones of the last axis."""
    return np.maximum.reduceat(values, np.arange(zone_count) * values.shape[-1] // zone_count, axis=-1)


def concatenate_as_db(*ratios: Grid) -> Grid:
    """Return 10 log10(max(ratio, 0) + RATIO_FLOOR) of all `ratios`, as one flat vector."""
    return np.asarray(power_to_db(np.concatenate(ratios, axis=None).clip(0) + RATIO_FLOOR), np.float32)
