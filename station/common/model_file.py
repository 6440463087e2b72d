"""The checksummed HDF5 container of every trained model: judges, sound and noise classifiers, direction networks."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import h5py
from numpy.typing import NDArray

from station.common.checksummed_hdf5 import create_hdf5_image, open_checksummed, write_checksummed
from station.common.file_io import CorruptFileError


def write_model_file(
    path: Path,
    kind: str,
    format_version: int,
    attributes: Mapping[str, Any],
    datasets: Mapping[str, Any],
) -> None:
    """Write root attributes and datasets, atomically and durably. A "/" in a dataset's name creates a group."""
    image = io.BytesIO()
    with create_hdf5_image(image, kind, format_version) as file:
        file.attrs.update(attributes)
        file.update(datasets)
    write_checksummed(path, image)


def read_model_file(path: Path, kind: str, format_version: int) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return the root attributes, and every dataset by its path.

    Raise CorruptFileError if the file is corrupt or of another `kind`, and StationError if its format is later.
    """
    with open_checksummed(path, format_version) as file:
        if (actual_kind := file.attrs["kind"]) != kind:
            raise CorruptFileError(t"{path} is not a {kind}: its kind is '{actual_kind}'. Select a {kind} file.")
        names: list[str] = []
        file.visit(names.append)
        return dict(file.attrs), {name: node[...] for name in names if isinstance(node := file[name], h5py.Dataset)}


def add_group(group: str, arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Return `arrays` by their paths inside `group`."""
    return {f"{group}/{name}": array for name, array in arrays.items()}


def extract_group(group: str, datasets: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Return the datasets inside `group`, by their paths relative to it."""
    return {path.removeprefix(f"{group}/"): array for path, array in datasets.items() if path.startswith(f"{group}/")}
