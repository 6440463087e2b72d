"""The options for training a judge."""

from dataclasses import dataclass

from station.common.errors import StationError
from station.judge.core.model import Method
from station.ml.optimisers import Optimiser

MAX_HIDDEN_SIZE = 200  # An input limit, far above any useful size; not tuned.


@dataclass(frozen=True)
class TrainingOptions:
    method: Method = Method.NETWORK
    optimiser: Optimiser = Optimiser.CONJUGATE_GRADIENT
    hidden: int | None = None  # neurons; None gives the paper's 8, unless search_hidden is set
    search_hidden: bool = False  # select the candidate size with the lowest held-out loss
    seed: int = 0

    def __post_init__(self) -> None:
        if self.hidden is not None and not 1 <= self.hidden <= MAX_HIDDEN_SIZE:
            raise StationError(t"The hidden neuron count is {self.hidden}. Set it from 1 to {MAX_HIDDEN_SIZE}.")
        if self.hidden is not None and self.search_hidden:
            raise StationError(
                "A fixed hidden neuron count and its automatic search are mutually exclusive. Set only one."
            )
        if self.seed < 0:
            raise StationError(t"The seed must be 0 or more, not {self.seed}.")
