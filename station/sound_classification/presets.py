"""Classification methods, and the presets: each paper's pipeline and the default."""

from dataclasses import dataclass, field
from enum import StrEnum

from station.common.keys import key


class FeatureSet(StrEnum):
    """The first four give one row for the whole clip, and one for each of a few segments."""

    TEXTURE = "texture"
    MFCC = "mfcc"  # mean and standard deviation of 12 coefficients, their deltas and delta-deltas
    LPCC = "lpcc"  # of 12 coefficients
    FUSED = "fused"  # of both
    CEPSTRA = "cepstra"  # one row of 24 MFCCs per frame
    MAP = "map"  # every frame's 20 MFCCs, in order


class Ranking(StrEnum):
    NONE = "none"
    FISHER = "fisher"
    RELIEFF = "relieff"


class Learner(StrEnum):
    KERNEL = "kernel"
    CONJUGATE_GRADIENT = "cg"  # these two train the BP network
    MOMENTUM = "momentum"
    CNN = "cnn"


@dataclass(frozen=True)
class ClassificationMethod:
    features: FeatureSet = field(metadata=key("features"))
    learner: Learner = field(metadata=key("learner"))
    ranking: Ranking = field(default=Ranking.NONE, metadata=key("ranking"))
    vmd: bool = field(default=False, metadata=key("vmd"))
    # the BP network's hidden neurons; 0 searches around the rule of thumb
    hidden: int = field(default=0, metadata=key("hidden"))
    seed: int = field(default=0, metadata=key("seed"))


DEFAULT_PRESET = "default"
PRESETS = {
    DEFAULT_PRESET: ClassificationMethod(FeatureSet.TEXTURE, Learner.KERNEL, Ranking.FISHER),
    # Deng et al.
    "fusion": ClassificationMethod(FeatureSet.FUSED, Learner.CONJUGATE_GRADIENT, Ranking.RELIEFF, vmd=True, hidden=10),
    "momentum": ClassificationMethod(FeatureSet.CEPSTRA, Learner.MOMENTUM, hidden=25),  # Cui, Qi and Liu
    "cnn": ClassificationMethod(FeatureSet.MAP, Learner.CNN),  # Qu and Cui
}
