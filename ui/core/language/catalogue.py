"""The supported languages, and their catalogues in Qt's .ts format."""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

ENGLISH = "en"  # the source's language, which needs no catalogue
LANGUAGE_NAMES = {ENGLISH: "English", "zh_CN": "中文"}  # native names, by language code


class CatalogueKey(NamedTuple):
    source: str  # a constant text, or a template
    disambiguation: str = ""  # distinguishes two meanings of one source


def get_catalogue_path(language: str) -> Path:
    return Path(__file__).parent / f"buzzline_{language}.ts"


def read_catalogue(path: Path) -> dict[CatalogueKey, str]:
    """Return the translations in the .ts file at `path`; an unfinished one is an empty string."""
    return {
        CatalogueKey(entry.findtext("source", ""), entry.findtext("comment", "")): (
            "" if entry.find("translation[@type]") is not None else entry.findtext("translation", "")
        )
        for entry in ElementTree.parse(path).iter("message")
    }


def parse_language_code(text: str) -> str:
    """Return the code of a supported language from a spelling such as zh, zh-CN or 中文, or raise ValueError."""
    for code, name in LANGUAGE_NAMES.items():
        if text.replace("-", "_").casefold() in (code.casefold(), code.partition("_")[0], name.casefold()):
            return code
    raise ValueError(f"language '{text}' is not supported: use {' or '.join(LANGUAGE_NAMES)}")
