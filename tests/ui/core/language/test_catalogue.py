"""When one of these fails, run `python -m scripts.translations`: see docs/language.md."""

import re

import pytest

from scripts.translations.bypasses import find_bypasses
from scripts.translations.catalogue import collect_keys, has_same_placeholders
from scripts.translations.extraction import ROOT, list_source_files
from ui.core.language.catalogue import ENGLISH, LANGUAGE_NAMES, get_catalogue_path, read_catalogue

every_language = pytest.mark.parametrize("language", [code for code in LANGUAGE_NAMES if code != ENGLISH])
# The command line, and files whose English is the names of fonts or devices, or never reaches a window.
NOT_SHOWN = re.compile(r"ui/(cli/|core/language/|core/theme|session/output)")
DEVICE_NAMES = re.compile("sound mapper|sound driver|声音")


@every_language
def test_catalogue_has_no_missing_or_stale_keys(language):
    catalogue, keys = read_catalogue(get_catalogue_path(language)), set(collect_keys())
    assert keys - catalogue.keys() == set()
    assert catalogue.keys() - keys == set()


@every_language
def test_every_key_is_translated_with_the_same_placeholders(language):
    catalogue = read_catalogue(get_catalogue_path(language))
    assert [key for key, text in catalogue.items() if not text or not has_same_placeholders(key.source, text)] == []


def test_no_text_in_the_source_bypasses_translation():
    files = {path.relative_to(ROOT).as_posix(): path for path in list_source_files("ui", "station", "calibration")}
    bypasses = [
        f"{name}:{line}: {problem}"
        for name, path in files.items()
        if not NOT_SHOWN.match(name)
        for line, problem in find_bypasses(path.read_text("utf-8"), is_ui=name.startswith("ui/"))
        if not DEVICE_NAMES.search(problem)
    ]
    assert not bypasses, "\n".join(bypasses)
