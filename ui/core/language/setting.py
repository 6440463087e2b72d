"""The station's language, in the section [language] of its settings."""

from pathlib import Path

from pydantic import field_validator

from station.common.section import Section
from station.common.settings import read_section, save_section
from ui.core.language.catalogue import parse_language_code

SECTION = "language"


class LanguageSettings(Section):
    code: str | None = None  # by default, the system's

    @field_validator("code")
    @classmethod
    def _validate_code(cls, code: str | None) -> str | None:
        return None if code is None else parse_language_code(code)


def read_saved_language(root: Path) -> str | None:
    return read_section(root, SECTION, LanguageSettings).code


def save_language(root: Path, language: str) -> None:
    save_section(root, SECTION, LanguageSettings(code=language))
