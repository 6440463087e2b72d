"""Collecting, validating and writing a catalogue."""

import ast
from string import Formatter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from scripts.translations.extraction import extract_keys, list_source_files
from scripts.translations.words import WORDS
from ui.core.language.catalogue import CatalogueKey, get_catalogue_path


def collect_keys():
    """Return every catalogue key, in source order."""
    keys = [
        key
        for package in ("ui", "station", "calibration")
        for path in list_source_files(package)
        for key in extract_keys(ast.parse(path.read_text("utf-8")), include_constants=package != "ui")
    ]
    return list(dict.fromkeys([*keys, *map(CatalogueKey, WORDS)]))


def write_catalogue(language, translations):
    """Write the .ts file, sorted by key so that moving code does not change it."""
    root = Element("TS", version="2.1", language=language, sourcelanguage="en")
    context = SubElement(root, "context")
    SubElement(context, "name").text = "Buzzline"
    for key, text in sorted(translations.items()):
        entry = SubElement(context, "message")
        SubElement(entry, "source").text = key.source
        if key.disambiguation:
            SubElement(entry, "comment").text = key.disambiguation
        SubElement(entry, "translation", {} if text else {"type": "unfinished"}).text = text
    indent(root, "  ")
    document = f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{tostring(root, encoding="unicode")}\n'
    get_catalogue_path(language).write_bytes(document.encode())


def has_same_placeholders(source, translation):
    try:
        return _parse_placeholders(translation) == _parse_placeholders(source)
    except ValueError:
        return translation == source


def _parse_placeholders(text):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(text) if name is not None}
