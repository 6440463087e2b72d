"""A pattern language for serial numbers that, unlike regular expressions, cannot backtrack catastrophically."""

import fnmatch
import re

from calibration.message import Message

MAX_EXPANDED_LENGTH = 400
CHARACTER_CLASSES = {"#": "[0-9]", "@": "[A-Za-z]"}

_TOKEN = re.compile(r"(\[!?[^\]]+\]|.)(?:\{([0-9]{1,3})\})?", re.DOTALL)
_REGEX_TOKENS = ("\\", "^", "$", "{", "}", "[", "]", "+", "(", ")")


def validate_pattern(pattern: str) -> str:
    """Return `pattern`, or raise ValueError with the fix if it is invalid."""
    _translate_to_globs(pattern)
    return pattern


def matches_pattern(serial: str, pattern: str) -> bool:
    return any(fnmatch.fnmatchcase(serial, glob) for glob in _translate_to_globs(pattern))


def _translate_to_globs(pattern: str) -> list[str]:
    """Return each alternative as an fnmatch pattern, which Python matches without backtracking over wildcards."""
    alternatives: list[list[str]] = [[]]
    previous_token = ""
    for token, count in _TOKEN.findall(pattern):
        if token in _REGEX_TOKENS or previous_token + token == ".*" or token.startswith("[^") or "\\" in token:
            raise ValueError(
                "a pattern is not a regular expression: write # for a digit, @ for a letter, ? for any character and "
                "* for any text, as in PH-#{6}. Put a literal symbol in brackets, as in [+]"
            )
        if token == "|":
            alternatives.append([])
        else:
            alternatives[-1] += [CHARACTER_CLASSES.get(token, token)] * int(count or 1)
        previous_token = token
    if sum(map(len, alternatives)) > MAX_EXPANDED_LENGTH:
        raise ValueError(
            Message(t"a pattern may expand to at most {MAX_EXPANDED_LENGTH} characters: shorten it with *")
        )
    globs = ["".join(tokens).strip() for tokens in alternatives]
    if not all(globs):
        raise ValueError("a pattern has an empty alternative: remove the extra |")
    return globs
