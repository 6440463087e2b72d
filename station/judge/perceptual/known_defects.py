"""A nearest-neighbour test of whether a failure resembles a labelled defect."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from station.analysis.frames import Grid
from station.analysis.result import Floats
from station.common.keys import key
from station.judge.perceptual.level_features import GLOBAL_FEATURE_COUNT
from station.judge.perceptual.localisation import find_column_extent

MAX_SIGNATURES = 1000  # Heuristic: bounds the pairwise distance matrix and the judge file; not optimised.
# The distance for a shift by the whole sweep. Heuristic: balances position against shape; not optimised.
POSITION_WEIGHT_DB = 25
# Of the labelled defects' nearest-neighbour distances. Conventional 95% coverage; not optimised.
DISTANCE_QUANTILE = 0.95


def compute_signature(levels_db: Floats, ratios: Grid) -> Floats:
    """Return a level-independent vector in dB: the relative level at each pooling scale, then the start and end."""
    by_scale = levels_db[:GLOBAL_FEATURE_COUNT].reshape(-1, 2).max(axis=1)
    first_column, last_column = find_column_extent(ratios)
    return np.append(
        by_scale - by_scale.mean(), POSITION_WEIGHT_DB * np.array([first_column, last_column]) / ratios.shape[-1]
    )


@dataclass(frozen=True, eq=False)
class KnownDefects:
    signatures: Floats = field(metadata=key("signatures"))
    max_distance: Floats = field(metadata=key("reach"))  # (1,)

    @classmethod
    def fit(cls, signatures: Floats) -> Self:
        distances = np.linalg.norm(signatures[:, None] - signatures, axis=2)
        return cls(signatures, np.quantile(np.partition(distances, 1)[:, 1], [DISTANCE_QUANTILE]))

    def has_match(self, query_signature: Floats) -> bool:
        return bool(np.linalg.norm(self.signatures - query_signature, axis=1).min() <= self.max_distance[0])
