"""Storage of a direction model as a checksummed HDF5 file of plain arrays."""

import tempfile
from pathlib import Path

import numpy as np

from calibration.message import Message
from station.common.errors import StationError
from station.common.file_io import CorruptFileError, create_directory, translate_write_errors
from station.common.model_file import read_model_file, write_model_file
from station.direction.model import DirectionModel

KIND = "direction model"
# Also versions the input features. To change them, increment this and keep the old features for existing files.
FORMAT_VERSION = 1
MAX_FILE_BYTES = 200_000_000


def check_writable(path: Path) -> None:
    """Raise StationError if `path` is not writable, or holds anything but a direction model. Call before training."""
    if path.is_dir() or (path.exists() and path.stat().st_size):
        try:
            load_model(path)
        except StationError as error:
            raise StationError(t"{path} already exists, and is not a direction model. Choose another name.") from error
    with translate_write_errors(path):
        create_directory(path.parent)
        tempfile.TemporaryFile(dir=path.parent).close()


def save_model(model: DirectionModel, path: Path) -> None:
    datasets = {"positions_m": np.array(model.positions_m)}
    for number, (weights, biases) in enumerate(model.layers, 1):
        datasets |= {f"layer_{number}/weights": weights, f"layer_{number}/biases": biases}
    attributes = {"sample_rate_hz": model.rate_hz, "layers": len(model.layers)}
    write_model_file(path, KIND, FORMAT_VERSION, attributes, datasets)


def load_model(path: Path) -> DirectionModel:
    invalid_file_message = Message(
        t"{path} is not a direction model, or is corrupt. Create one with 'buzzline direction train'."
    )
    if not path.is_file():
        raise StationError(t"There is no model file at {path}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise StationError(invalid_file_message)
    try:
        attributes, datasets = read_model_file(path, KIND, FORMAT_VERSION)
    except CorruptFileError as error:
        if isinstance(error.__cause__, OSError):
            raise
        raise StationError(invalid_file_message) from error
    groups = (f"layer_{index + 1}" for index in range(attributes["layers"]))
    layers = tuple((datasets[f"{group}/weights"], datasets[f"{group}/biases"]) for group in groups)
    return DirectionModel(tuple(datasets["positions_m"].tolist()), int(attributes["sample_rate_hz"]), layers)
