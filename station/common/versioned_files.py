"""Numbered, immutable file versions of named objects: recipes, judges and calibrations."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from station.common.file_io import lock_directory


@dataclass(frozen=True)
class VersionedFileRepository:
    directory: Path
    suffix: str

    def get_path(self, name: str, version: int) -> Path:
        return self._get_directory(name) / f"{version:04}{self.suffix}"

    def list_versions(self, name: str) -> list[int]:
        return [int(path.stem) for path in self._list_files(self._get_directory(name))]

    def list_all_files(self) -> list[list[Path]]:
        """Return the paths of each name's versions, oldest first."""
        return [paths for directory in sorted(self.directory.glob("*")) if (paths := self._list_files(directory))]

    def add_version(self, name: str, write_file: Callable[[Path], None], last_version: int = 0) -> int:
        """Call `write_file` with the next version's path, and return that version.

        `last_version` is the last number that was assigned, so that the number of a lost file is never reused.
        """
        with lock_directory(self.directory):
            version = max([last_version, *self.list_versions(name)]) + 1
            write_file(self.get_path(name, version))
        return version

    def _get_directory(self, name: str) -> Path:
        # The digest distinguishes names that differ only in case, or in characters that are invalid in file names.
        slug = re.sub(r"[^A-Za-z0-9]+", "-", name)[:32].strip("-")
        return self.directory / f"{slug}_{hashlib.sha256(name.encode()).hexdigest()[:10]}"

    def _list_files(self, directory: Path) -> list[Path]:
        return sorted(
            (path for path in directory.glob(f"*{self.suffix}") if path.stem.isdecimal()),
            key=lambda path: int(path.stem),
        )
