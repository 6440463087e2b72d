"""The classifier for the noise in a take that is a retest for noise."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from station.common.versioned_files import VersionedFileRepository
from station.domain.take import Samples, Take
from station.domain.verdict import UNKNOWN

if TYPE_CHECKING:
    from station.sound_classification.model import SoundModel

CLASSIFIER_DIRECTORY = "noises"
# Trained on simulated noise by scripts/train_noise_classifier.py.
BUILTIN_CLASSIFIER_PATH = Path(__file__).with_name("first.h5")


@dataclass(frozen=True)
class NoiseClassifier:
    """A path to a model, which is loaded on first use so that it never delays a passing unit."""

    path: Path = BUILTIN_CLASSIFIER_PATH

    @property
    def model(self) -> SoundModel:
        """The loaded model. Raises StationError if the file is corrupt."""
        return _read_cached_model(self.path)

    def classify_noise(self, take: Take, residual: Samples | None = None) -> str:
        """Return the class of the ambient channel, or else of `residual`; UNKNOWN if the confidence is low."""
        from station.sound_classification.noise.excerpt import extract_excerpt_features, select_noise_signal

        samples = select_noise_signal(take, residual)
        return (
            UNKNOWN
            if samples is None
            else self.model.classify_clip(extract_excerpt_features(samples, take.rate_hz)[None]).confident_class_name
        )


def get_active_noise_classifier(root: Path, *, simulated: bool = False) -> NoiseClassifier:
    """Return the store's latest classifier, or else the built-in one. Simulated takes have a separate classifier."""
    repository, name = get_classifier_repository(root), get_classifier_name(simulated)
    versions = repository.list_versions(name)
    return NoiseClassifier(repository.get_path(name, versions[-1]) if versions else BUILTIN_CLASSIFIER_PATH)


def get_classifier_repository(root: Path) -> VersionedFileRepository:
    return VersionedFileRepository(root / CLASSIFIER_DIRECTORY, ".h5")


def get_classifier_name(simulated: bool) -> str:
    return "simulated" if simulated else "real"


@lru_cache(maxsize=4)
def _read_cached_model(path: Path) -> SoundModel:
    from station.sound_classification.model_file import read_model

    return read_model(path)
