import ast

import pytest

from scripts.translations.__main__ import compute_id, fill_translations, format_missing
from scripts.translations.bypasses import find_bypasses
from scripts.translations.catalogue import has_same_placeholders
from scripts.translations.extraction import extract_keys
from ui.core.language.catalogue import CatalogueKey


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('raise E(t"Cannot read {path}: {error.strerror:t}.")', ["Cannot read {0}: {1}."]),
        ('x = Message(t"From {a.hz:g} " t"to {b.hz:g} Hz, {{6}}")', ["From {0} to {1} Hz, {{6}}"]),
        ("""x = Message(t"Rate: {rate or 'not known':t}")""", ["Rate: {0}", "not known"]),
        ('x = join_messages("; ", texts), Message("none")', ["{0}; {1}", "none"]),
        ('x = "One line.\\nAnother line."', ["One line.\nAnother line."]),
        ('class A(StrEnum):\n GOOD = "good"', ["good"]),
        ('def f(a: "Some type"):\n "A docstring here."\n log.info("Not for users")\n return "key_name"', []),
    ],
)
def test_keys_are_extracted_with_positional_placeholders(source, expected):
    assert [key.source for key in extract_keys(ast.parse(source), include_constants=True)] == expected


def test_only_marked_constants_are_extracted_from_ui():
    tree = ast.parse('x = translate("Start"), translate("Start", "frequency"), "Not marked"')
    assert list(extract_keys(tree, include_constants=False)) == [("Start", ""), ("Start", "frequency")]


@pytest.mark.parametrize(
    ("line", "is_ui", "expected"),
    [
        ('Text("No unit yet")', True, "not translated"),
        ('Text(f"{count} units")', True, "not translated"),
        ("Text(str(error))", True, "needs translate"),
        ('Text(f"{error}.")', True, "needs translate"),
        ("self.last = str(error)  # not shown", True, None),
        ("same = str(error) == self.last", True, None),
        ('Text(translate(f"{count} units"))', True, "use a t-string"),
        ('Text(self.tr("Start"))', True, "use translate"),
        ('Text(translate("Start"), translate(str(error)), f"{hz} Hz")', True, None),
        ('raise StationError(f"Cannot read {path}.")', False, "use a t-string"),
        ('raise StationError(t"Cannot read {path}.", "Try again.", f"{name}.h5")', False, None),
    ],
)
def test_bypass_is_detected(line, is_ui, expected):
    bypasses = find_bypasses(f"def show(self):\n {line}", is_ui=is_ui)
    assert [expected in problem for _, problem in bypasses] == ([True] if expected else [])


def test_translation_on_import_is_detected():
    [(_, problem)] = find_bypasses('TITLE = translate("Start")', is_ui=True)
    assert "on import" in problem


@pytest.mark.parametrize(
    ("translation", "expected"),
    [("{b} 和 {a:g}", True), ("{a:g}", False), ("{a} {b}", False), ("{a:g} {b", False), ("{a:g} {b!t}", False)],
)
def test_placeholders_must_match_the_source(translation, expected):
    assert has_same_placeholders("{a:g} and {b}", translation) is expected


def test_filled_list_is_read_back():
    lines, unit, count, skipped = map(CatalogueKey, ("Two\nlines", "Hz", "{count} units", "Left out"))
    translations = dict.fromkeys([lines, unit, count, skipped], "")
    listing = "\n".join(format_missing(translations))
    filled = listing.replace("Two\\nlines", "两\\n行").replace("Hz", "=").replace("{count} units", "{number} 件")
    [error] = fill_translations(translations, filled.splitlines())
    assert compute_id(count) in error
    assert translations == {lines: "两\n行", unit: "Hz", count: "", skipped: ""}
