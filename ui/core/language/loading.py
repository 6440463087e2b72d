"""Selection of the application's language. It must precede the widgets, which translate their texts when built."""

import logging
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from station.common.errors import StationError
from ui.core.language.catalogue import ENGLISH, LANGUAGE_NAMES
from ui.core.language.messages import load_translations
from ui.core.language.setting import read_saved_language

log = logging.getLogger(__name__)
_qt_translator = QTranslator()  # for Qt's own dialogs and menus


def apply_station_language(root: Path, requested: str | None = None) -> None:
    """Apply the `requested` language, or else the one in the store's settings, or else the system's."""
    try:
        requested = requested or read_saved_language(root)
    except StationError as error:  # invalid settings must not prevent the window from opening
        log.warning("Using the system language: %s", error)
    apply_language(requested or get_system_language())


def get_system_language() -> str:
    code_by_language = {QLocale(code).language(): code for code in LANGUAGE_NAMES}
    preferred = (QLocale(name).language() for name in QLocale.system().uiLanguages())
    return next((code_by_language[language] for language in preferred if language in code_by_language), ENGLISH)


def apply_language(language: str) -> None:
    load_translations(language)
    QCoreApplication.removeTranslator(_qt_translator)
    if language != ENGLISH:
        _qt_translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        QCoreApplication.installTranslator(_qt_translator)
    QLocale.setDefault(QLocale.system() if language == get_system_language() else QLocale(language))  # for calendars
