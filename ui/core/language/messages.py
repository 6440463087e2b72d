"""Translation of constant texts and messages into the current language. It loads no Qt."""

from string.templatelib import Template
from xml.etree.ElementTree import ParseError

from calibration.message import Message
from station.common.errors import StationError
from ui.core.language.catalogue import ENGLISH, CatalogueKey, get_catalogue_path, read_catalogue

_language = ENGLISH
_translations: dict[CatalogueKey, str] = {}


def translate(source: Template | str, disambiguation: str = "") -> str:
    """Return a constant text, Message or t-string in the current language; in English if it has no catalogue entry.

    `disambiguation` selects among several translations of one English text.
    """
    message = Message(source)
    translation = _translations.get(CatalogueKey(message.template, disambiguation))
    if not translation or not message.values:
        return translation or message[:]
    return translation.format(*(translate(value) if isinstance(value, Message) else value for value in message.values))


def get_current_language() -> str:
    return _language


def load_translations(language: str) -> None:
    """Make `language` the current language of `translate`."""
    global _language, _translations
    try:
        _translations = {} if language == ENGLISH else read_catalogue(get_catalogue_path(language))
    except (OSError, ParseError) as error:
        raise StationError(t"{get_catalogue_path(language)} is missing or corrupt. Reinstall Buzzline.") from error
    _language = language
