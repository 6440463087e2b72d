"""Sound classification as background jobs, with results that are small enough to send between processes."""

from pathlib import Path

from station.common.errors import StationError
from station.common.parallel import ProgressCallback
from station.sound_classification import workflows
from station.sound_classification.evaluation import Evaluation
from station.sound_classification.model import Classification
from station.sound_classification.model_file import read_model
from station.sound_classification.noise.training import NoiseTrainingResult, train_from_labelled_noises
from station.sound_classification.presets import ClassificationMethod
from station.store.store import Store


def evaluate_method(source: Path, method: ClassificationMethod, on_progress: ProgressCallback) -> Evaluation:
    return workflows.evaluate_method(source, method, on_progress=on_progress)


def train_model(
    source: Path, model_path: Path, method: ClassificationMethod, on_progress: ProgressCallback
) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
    """Write a model to `model_path`. Return the example count, the classes, and notes on excluded examples."""
    examples = workflows.train_and_save(source, model_path, method, on_progress=on_progress)
    return len(examples.items), examples.classes, examples.notes


def classify_files(
    model_path: Path, files: list[str], on_progress: ProgressCallback
) -> list[tuple[str, Classification | StationError]]:
    return list(workflows.classify_files(read_model(model_path), files, on_progress))


def train_noise_classifier(
    store: Store, user_name: str | None, simulated: bool, clip_directory: Path | None, on_progress: ProgressCallback
) -> NoiseTrainingResult:
    return train_from_labelled_noises(
        store, simulated=simulated, clip_directory=clip_directory, user_name=user_name, on_progress=on_progress
    )
