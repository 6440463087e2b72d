import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.domain.serial_pattern import matches_pattern, validate_pattern

REGEX_BY_TOKEN = {
    "#": "[0-9]",
    "@": "[A-Za-z]",
    "?": ".",
    "*": ".*",
    "[A-C]": "[A-C]",
    "[!1]": "[^1]",
    "#{2}": "[0-9]{2}",
}
REGEX_BY_TOKEN |= {"A": "A", "1": "1", "-": "-", "[+]": r"\+", "扬": "扬"}


@given(st.lists(st.sampled_from(list(REGEX_BY_TOKEN)), min_size=1, max_size=4), st.text("Aa12-+扬", max_size=4))
def test_a_pattern_agrees_with_its_regular_expression(tokens, serial):
    assert matches_pattern(serial, "".join(tokens)) == bool(
        re.fullmatch("".join(map(REGEX_BY_TOKEN.get, tokens)), serial)
    )


@pytest.mark.parametrize(
    ("serial", "expected"),
    [("PH-000123", True), ("OLD7", True), ("PH-00123", False), ("PH-0001234", False), ("ph-000123", False)],
)
def test_whole_serial_must_match_one_alternative(serial, expected):
    assert matches_pattern(serial, "PH-#{6} | OLD*") is expected


@pytest.mark.parametrize(
    "pattern", [r"SN\d{6}", "^SN", "SN.*", "(a+)+", "[0-9]+", "#{4,6}", "[^a]", "[a", "A|", "#{999}"]
)
def test_regex_syntax_and_malformed_patterns_are_rejected(pattern):
    with pytest.raises(ValueError, match="a pattern"):
        validate_pattern(pattern)


def test_worst_case_pattern_terminates():
    assert not matches_pattern("a" * 200, "*a" * 99 + "b")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("a1", ["a1"]),
        ("?{2}", ["a1", "11", "a-", "#1"]),
        ("#{2}", ["11"]),
        ("[#]1", ["#1"]),
        ("[!a]#", ["11", "#1"]),
        ("a[1-]", ["a1", "a-"]),
        ("a1{0}", ["a"]),
        ("a|*-", ["a", "a-"]),
        ("a*", ["a", "a1", "a-", "a11"]),
    ],
)
def test_a_pattern_matches_exactly_the_expected_serials(pattern, expected):
    assert [serial for serial in ("a", "a1", "11", "a-", "#1", "a11") if matches_pattern(serial, pattern)] == expected


@given(st.text("[]!-{}|#*?a1\n", max_size=8))
def test_any_pattern_is_rejected_or_is_independent_of_another_alternative(pattern):
    try:
        validate_pattern(pattern)
    except ValueError:
        with pytest.raises(ValueError, match=r"^a pattern"):
            matches_pattern("a1", pattern)
    else:
        assert matches_pattern("a1", f"{pattern}|a#")
        assert matches_pattern("a1", f"{pattern}|b#") == matches_pattern("a1", pattern)
