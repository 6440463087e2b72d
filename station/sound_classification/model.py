"""A trained sound classifier, and its result for one clip."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from station.analysis.result import Floats
from station.common.errors import StationError
from station.common.extras import require_extra
from station.common.parallel import ProgressCallback
from station.domain.verdict import UNKNOWN
from station.sound_classification import bp_network, cnn, kernel_ridge
from station.sound_classification.examples import ExampleSet, FeatureRows
from station.sound_classification.presets import ClassificationMethod, FeatureSet, Learner

MIN_CONFIDENCE = 0.8
MAX_NOVELTY = 1.1  # the maximum novelty score of a clip from a known class
LEARNERS = {
    Learner.KERNEL: kernel_ridge,
    Learner.CONJUGATE_GRADIENT: bp_network,
    Learner.MOMENTUM: bp_network,
    Learner.CNN: cnn,
}


@dataclass(frozen=True)
class Classification:
    class_name: str | None  # the most probable class; None for silence
    probabilities: Mapping[str, float] = field(default_factory=dict)
    is_in_distribution: bool = True  # False if the kernel learner finds the clip novel

    @property
    def confidence(self) -> float | None:
        return max(self.probabilities.values(), default=None)

    @property
    def is_confident(self) -> bool:
        return self.is_in_distribution and (self.confidence or 0) >= MIN_CONFIDENCE

    @property
    def confident_class_name(self) -> str:
        return self.class_name if self.class_name and self.is_confident else UNKNOWN


@dataclass(frozen=True, eq=False)
class SoundModel:
    method: ClassificationMethod
    classes: tuple[str, ...]
    features: tuple[str, ...]
    rate_hz: int | None  # clips are resampled to this; None if trained on a table
    arrays: dict[str, Any]
    silent_class: str | None = None

    def predict_probabilities(self, clips: Sequence[FeatureRows]) -> Floats:
        """Return the class probabilities, as (clip, class)."""
        probabilities: Floats = LEARNERS[self.method.learner].predict_probabilities(self.arrays, clips)
        return probabilities

    def classify_clip(self, rows: FeatureRows) -> Classification:
        probabilities = self.predict_probabilities([rows])[0]
        is_in_distribution = (
            self.method.learner is not Learner.KERNEL or kernel_ridge.compute_novelty(self.arrays, rows) <= MAX_NOVELTY
        )
        return Classification(
            self.classes[probabilities.argmax()],
            dict(zip(self.classes, probabilities.tolist(), strict=True)),
            is_in_distribution,
        )


def train_sound_model(
    examples: ExampleSet, method: ClassificationMethod, on_progress: ProgressCallback | None = None
) -> SoundModel:
    """Return a model trained on `examples`, deterministically for one seed.

    Ranking, scaling and hyperparameters are fitted to these examples only.
    """
    from threadpoolctl import threadpool_limits

    check_method(method, from_table=examples.rate_hz is None)
    with threadpool_limits(1):  # the line may be testing on the other core
        arrays = LEARNERS[method.learner].fit(examples, method, on_progress or (lambda *_: None))
    return SoundModel(method, examples.classes, examples.features, examples.rate_hz, arrays, examples.silent_class)


def check_method(method: ClassificationMethod, *, from_table: bool) -> None:
    if method.learner is Learner.CNN:
        if from_table:
            raise StationError("The CNN needs the MFCC maps of clips, and the input is a table. Choose another preset.")
        if method.features is not FeatureSet.MAP:
            raise StationError("The CNN reads MFCC maps only. Choose the features 'map', or another learner.")
        require_extra("deep", "jax", "optax")
