"""Extraction of the networks' inputs from a take, relative to one set of good units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from station.analysis.frames import Grid
from station.domain.stimuli import Sweep
from station.judge.core.feature_maps import FeatureMaps
from station.judge.core.model import Judge
from station.judge.core.results import NamedArrays, pack_arrays, unpack_arrays
from station.judge.perceptual.ambient_leakage import AmbientLeakageModel
from station.judge.perceptual.excess_to_mask import ExcessToMaskRatio, compute_excess_to_mask_ratio
from station.judge.perceptual.level_features import compute_level_features
from station.judge.perceptual.masking import MaskingModel, get_masking_model
from station.judge.perceptual.reference import GoodUnitReference
from station.judge.perceptual.shape_features import compute_shape_features


@dataclass(frozen=True, eq=False)
class FeatureExtractor:
    masking: MaskingModel
    reference: GoodUnitReference
    leakage_model: AmbientLeakageModel | None  # None without an ambient microphone
    calibration_db: float | None

    @classmethod
    def fit(
        cls, good_takes: Sequence[FeatureMaps], sweep: Sweep, calibration_db: float | None, *, has_ambient: bool
    ) -> Self:
        masking, reference = get_masking_model(sweep), GoodUnitReference.fit(good_takes, calibration_db)
        return cls(
            masking,
            reference,
            AmbientLeakageModel.fit(good_takes, calibration_db, reference, masking) if has_ambient else None,
            calibration_db,
        )

    @classmethod
    def from_judge(cls, judge: Judge) -> Self:
        leakage_model = unpack_arrays("hall", AmbientLeakageModel, judge) if "hall/usual" in judge.arrays else None
        return cls(
            get_masking_model(judge.sweep),
            unpack_arrays("reference", GoodUnitReference, judge),
            leakage_model,
            judge.calibration_db,
        )

    def to_arrays(self) -> NamedArrays:
        return pack_arrays("reference", self.reference) | (
            pack_arrays("hall", self.leakage_model) if self.leakage_model else {}
        )

    def compute_ratios(self, maps: FeatureMaps) -> ExcessToMaskRatio:
        return compute_excess_to_mask_ratio(
            maps, maps.get_gain_offset_db(self.calibration_db), self.masking, self.reference, self.leakage_model
        )

    def extract_features(self, ratios: Grid, timing: Grid) -> Grid:
        """Return the level features, followed by the shape features if there is no ambient microphone."""
        levels_db = compute_level_features(ratios, timing)
        return (
            levels_db if self.leakage_model else np.append(levels_db, compute_shape_features(ratios, timing, levels_db))
        )
