"""The file that persists the window's settings."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings

from station.common.errors import StationError
from station.common.file_io import quarantine_file

SETTINGS_FILE = "window.ini"


def open_settings(root: Path) -> tuple[QSettings, Path | None]:
    """Return the settings, and the backup path if the file was corrupt.

    Qt would otherwise overwrite it on the first change.
    """
    path, backup_path = root / SETTINGS_FILE, None
    if _is_corrupt(path):
        with suppress(StationError):  # a file that cannot be moved cannot be overwritten either
            backup_path = quarantine_file(path)
    return QSettings(str(path), QSettings.Format.IniFormat), backup_path


def _is_corrupt(path: Path) -> bool:
    settings = QSettings(str(path), QSettings.Format.IniFormat)
    settings.allKeys()  # sections are parsed lazily
    return settings.status() is QSettings.Status.FormatError
