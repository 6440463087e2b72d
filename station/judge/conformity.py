"""The checks against the good units that every judge method applies: level, polarity and response shape."""

from dataclasses import dataclass
from typing import Self

from station.analysis.result import Floats
from station.analysis.sweep import Stimulus, cache_per_stimulus, get_stimulus
from station.domain.stimuli import Sweep
from station.domain.verdict import Reason
from station.judge.core.feature_maps import FeatureMaps
from station.judge.core.model import Judge
from station.judge.core.results import unpack_arrays
from station.judge.response_reference import ResponseReference
from station.judge.response_shape import ShapeReference


@dataclass(frozen=True, eq=False)
class ConformityChecker:
    sweep: Sweep
    response_reference: ResponseReference
    shape: ShapeReference
    calibration_db: float | None

    @classmethod
    def create(
        cls, sweep: Sweep, response_reference: ResponseReference, response_band: Floats, calibration_db: float | None
    ) -> Self:
        return cls(
            sweep,
            response_reference,
            ShapeReference.from_quantiles(sweep, response_reference.response_db, response_band),
            calibration_db,
        )

    def find_deviations(self, maps: FeatureMaps) -> list[Reason]:
        """Return a reason for each failed check. A reason whose code is a Problem is a station fault."""
        reasons = self.response_reference.find_deviations(maps, self.calibration_db, self.sweep)
        deviation = self.shape.find_deviation(maps.response.astype(float))
        return [*reasons, deviation] if deviation else reasons


def get_conformity_checker(judge: Judge) -> ConformityChecker:
    return _get_cached_checker(get_stimulus(judge.sweep), judge)


@cache_per_stimulus
def _get_cached_checker(_stimulus: Stimulus, judge: Judge) -> ConformityChecker:
    response_reference = unpack_arrays("likeness", ResponseReference, judge)
    return ConformityChecker.create(
        judge.sweep, response_reference, judge.arrays["band/response"], judge.calibration_db
    )
