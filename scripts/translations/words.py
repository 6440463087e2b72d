"""Catalogue keys that cannot be extracted from the source: single words, and the messages of libraries."""

from station.domain.check_limits import TITLES
from station.domain.recipe_file import find_shipped_recipes, read_recipe
from station.domain.shifts import QualitySettings
from station.domain.verdict import DEFECT_KINDS, UNKNOWN
from station.simulator.ambient_noise import EVENT_KINDS

CHANNELS = ("microphone", "ambient", "loopback", "current", "input", "output")
TERMS = ("recipe", "file", "serial", "label", "lot", "defect", "unit", "passed", "failed", "passes", "fails")
SYSTEM_ERRORS = (
    "No such file or directory",
    "Permission denied",
    "Operation not permitted",
    "Is a directory",
    "Not a directory",
    "File exists",
    "File name too long",
    "No space left on device",
    "Read-only file system",
    "Input/output error",
    "Address already in use",
    "Cannot assign requested address",
    "Connection refused",
    "Format not recognised.",
)
# pydantic's messages that have no values, without their opening "Input should".
CONSTRAINTS = (
    "be a finite number",
    "be a valid number",
    "be a valid integer",
    "be a valid integer, got a number with a fractional part",
    "be a valid string",
    "be a valid boolean, unable to interpret input",
    "have at least 1 character",
)
WORDS = (
    *TITLES.values(),
    *DEFECT_KINDS,
    *EVENT_KINDS,
    UNKNOWN,
    *CHANNELS,
    *(shift.name for shift in QualitySettings().shifts),
    *TERMS,
    *(
        text
        for name, path in find_shipped_recipes().items()
        for text in (name.capitalize(), read_recipe(path).description)
    ),
    "dB re 1 kHz",
    "ohm",
    "it is not connected",  # from ui/session/output.py, which runs without Qt
    *SYSTEM_ERRORS,
    *CONSTRAINTS,
)
