"""The store's metadata about archived takes: their headers, and the path of each archive."""

import gzip
import json
import secrets
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from station.common.checksummed_hdf5 import ARCHIVED_DIRECTORY
from station.common.errors import StationError
from station.common.file_io import CorruptFileError, list_file_names, require_supported_format, write_durably
from station.store.record import TAKES_DIRECTORY
from station.store.take_file import HEADER_KEYS, TakeHeader

ARCHIVE_FORMAT = 1
ARCHIVES_FILE = "archives.json"
CATALOGUE_SUFFIX = ".catalogue.json.gz"


def build_catalogue(archive_id: str, headers: list[TakeHeader], existing_names: Iterable[str]) -> tuple[str, bytes]:
    """Return the name and content of a catalogue file, which is immutable and stored in its takes' directory.

    The name sorts after the catalogues in `existing_names`, because the last catalogue to list a take takes precedence.
    """
    number = 1 + sum(name.endswith(CATALOGUE_SUFFIX) for name in existing_names)
    content = json.dumps({"format": ARCHIVE_FORMAT, "archive": archive_id, "takes": headers}, ensure_ascii=False)
    return f"{number:03}-{secrets.token_hex(6)}{CATALOGUE_SUFFIX}", gzip.compress(content.encode(), 6)


def read_catalogue(path: Path) -> dict[str, TakeHeader]:
    """Return the headers by take id, each with the archive's id under `archive`."""
    try:
        content = json.loads(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise CorruptFileError(
            t"The catalogue {path} is corrupt. Restore it from a backup, or replace it with the archive's copy."
        ) from error
    require_supported_format(content["format"], ARCHIVE_FORMAT, path)
    return {
        header["id"]: {key: header.get(key) for key in HEADER_KEYS} | {"archive": content["archive"]}
        for header in content["takes"]
    }


def read_catalogues(directory: Path, names: Iterable[str]) -> tuple[dict[str, TakeHeader], dict[str, StationError]]:
    """Return the headers from all catalogues among `names`, and the error of each unreadable one by name."""
    headers: dict[str, TakeHeader] = {}
    errors = {}
    for name in sorted(names):
        if name.endswith(CATALOGUE_SUFFIX) and not name.startswith("."):
            try:
                headers |= read_catalogue(directory / name)
            except StationError as error:
                errors[name] = error
    return headers, errors


def read_archived_headers(directory: Path) -> dict[str, TakeHeader]:
    """Return the headers from all readable catalogues in `directory`, by take id."""
    return read_catalogues(directory, list_file_names(directory))[0]


def read_archives(root: Path) -> dict[str, Path]:
    """Return each archive's directory, by archive id."""
    path = root / ARCHIVES_FILE
    try:
        content = json.loads(path.read_bytes())
        require_supported_format(content["format"], ARCHIVE_FORMAT, path)
        return {archive_id: Path(directory) for archive_id, directory in content["folders"].items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise CorruptFileError(
            t"{path} is corrupt. Delete it, then register each archive again with 'buzzline archive DIR'."
        ) from error


def write_archives(root: Path, directories: dict[str, Path]) -> None:
    content = {
        "format": ARCHIVE_FORMAT,
        "folders": {archive_id: str(directory) for archive_id, directory in directories.items()},
    }
    write_durably(root / ARCHIVES_FILE, json.dumps(content, indent=1).encode())


def get_path_in_archive(archive_directory: Path, relative_path: str) -> Path:
    """Return the archive's counterpart of `relative_path`, a path below the store's takes directory."""
    return archive_directory / (ARCHIVED_DIRECTORY + relative_path.removeprefix(TAKES_DIRECTORY))


class TakeLocator:
    """Resolves the paths of take files. It caches archive paths, which can change, so create one per operation."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def get_take_path(self, directory: str, take_id: str, archive_id: str | None) -> Path:
        """Return the path of a take's file. For an archived take, a copy in the store or backup takes precedence."""
        local_path = self._root / directory / f"{take_id}.h5"
        return (
            local_path
            if archive_id is None or local_path.exists()
            else self.get_path(f"{directory}/{take_id}.h5", archive_id)
        )

    def get_path(self, relative_path: str, archive_id: str | None) -> Path:
        """Return `relative_path` in the archive `archive_id`, or in the store if that is None."""
        if archive_id is None:
            return self._root / relative_path
        return get_path_in_archive(self.get_archive_directory(archive_id), relative_path)

    def get_archive_directory(self, archive_id: str) -> Path:
        return self._archive_directories.get(archive_id) or Path(f"unknown-archive-{archive_id}")

    @cached_property
    def _archive_directories(self) -> dict[str, Path]:
        with suppress(StationError):  # the takes can still be listed, and `verify_store` reports the file
            return read_archives(self._root)
        return {}
