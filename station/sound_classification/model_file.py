"""Storage of a sound model as a checksummed HDF5 file of plain arrays."""

import json
from pathlib import Path

from station.common.errors import StationError
from station.common.keys import from_dict, to_dict
from station.common.model_file import add_group, extract_group, read_model_file, write_model_file
from station.sound_classification.model import SoundModel
from station.sound_classification.presets import ClassificationMethod, FeatureSet, Learner, Ranking

KIND = "sound model"
FORMAT_VERSION = 1  # also versions the feature definitions: changed features need a new member of FeatureSet
FILE_SIGNATURE = b"Buzzline HDF5"


def write_model(path: Path, model: SoundModel) -> None:
    metadata = {
        "classes": model.classes,
        "features": model.features,
        "rate_hz": model.rate_hz,
        "silent_class": model.silent_class,
        "method": to_dict(model.method),
    }
    datasets = {"facts_json": json.dumps(metadata), **add_group("arrays", model.arrays)}
    write_model_file(path, KIND, FORMAT_VERSION, {}, datasets)


def read_model(path: Path) -> SoundModel:
    if not has_file_signature(path):
        raise StationError(t"{path} is not a sound model. Create one with 'buzzline sounds train'.")
    _, datasets = read_model_file(path, KIND, FORMAT_VERSION)
    metadata = json.loads(datasets["facts_json"].item())
    method, enums = metadata["method"], {"features": FeatureSet, "learner": Learner, "ranking": Ranking}
    return SoundModel(
        from_dict(ClassificationMethod, method | {key: enum(method[key]) for key, enum in enums.items()}),
        tuple(metadata["classes"]),
        tuple(metadata["features"]),
        metadata["rate_hz"],
        extract_group("arrays", datasets),
        metadata["silent_class"],
    )


def has_file_signature(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(FILE_SIGNATURE)) == FILE_SIGNATURE
    except OSError as error:
        raise StationError(t"Cannot read {path}: {error.strerror:t}.") from error
