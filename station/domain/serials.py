"""Serial numbers. They are strings, so 007 differs from 7."""

import re
from itertools import islice, product

from station.common.errors import StationError

MAX_SERIAL_LENGTH = 200
MAX_CASE_VARIANTS = 256


def clean_serial(text: str) -> str:
    serial = text.strip()
    if not serial:
        raise StationError("The serial is empty. Scan or type one.")
    if len(serial) > MAX_SERIAL_LENGTH:
        raise StationError(t"The serial has over {MAX_SERIAL_LENGTH} characters. Scan or type it again.")
    if re.search("[\0\ud800-\udfff]", serial):
        raise StationError(t"The serial {serial!r} contains an invalid character. Scan or type it again.")
    return serial


def fold_serial(serial: str) -> str:
    """Return the key that identifies a unit. Serials that differ only in letter case name the same unit."""
    return serial.casefold()


def list_case_variants(serial: str) -> list[str]:
    """Return the spellings that an index must be searched for, if it ignores the case of ASCII letters only.

    Beyond MAX_CASE_VARIANTS mixed spellings, only the upper-case and lower-case ones are added.
    """
    options = [[char] if char.isascii() else sorted({char, char.lower(), char.upper()}) for char in serial]
    mixed = map("".join, islice(product(*options), MAX_CASE_VARIANTS))
    return [serial] if serial.isascii() else sorted({serial, serial.lower(), serial.upper(), *mixed})


def increment_serial(serial: str) -> str:
    """Increment the last number, keeping its width: A-0099-X becomes A-0100-X. If there is none, append -2."""
    match = re.search(r"[0-9]+(?=[^0-9]*$)", serial)
    if match is None:
        return f"{serial}-2"
    return f"{serial[: match.start()]}{int(match[0]) + 1:0{len(match[0])}}{serial[match.end() :]}"
