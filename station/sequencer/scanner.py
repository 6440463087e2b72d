"""Barcode input: distinguishes scans from typing by key timing, extracts the serial, and detects a lost Enter."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

MAX_KEY_GAP_MS = 80  # between two keys of one scan
MAX_STALL_MS = 1000  # CPU load or a wireless link can pause a scan this long
MAX_MEAN_KEY_GAP_MS = 35  # faster than sustained manual typing
MIN_SCAN_LENGTH = 4
MIN_DUPLICATE_LENGTH = 5  # a shorter sequence may repeat within one serial by coincidence

SYMBOLOGY_IDENTIFIER = re.compile(r"\][A-Za-z][0-9A-Za-z]")  # ISO/IEC 15424, as in "]C1"


@dataclass
class KeyBurst:
    """Characters at most MAX_KEY_GAP_MS apart, with their key event timestamps."""

    characters: list[str] = field(default_factory=list)
    times_ms: list[int] = field(default_factory=list)
    shifted: list[bool] = field(default_factory=list)
    text_before: str = ""  # of the field that received the characters

    def add_text(self, text: str, time_ms: int, *, shifted: bool = False) -> None:
        self.characters += text
        self.times_ms += [time_ms] * len(text)
        self.shifted += [shifted] * len(text)

    @property
    def is_fast(self) -> bool:
        gap_count = len(self.times_ms) - 1
        return gap_count > 0 and self.times_ms[-1] - self.times_ms[0] <= MAX_MEAN_KEY_GAP_MS * gap_count

    @property
    def is_scan(self) -> bool:
        return len(self.times_ms) >= MIN_SCAN_LENGTH and self.is_fast

    def decode_serial(self, prefix: str = "") -> str:
        """Return the code without `prefix`, a symbology identifier, duplication or Caps Lock inversion."""
        code = "".join(self.characters)
        if self._is_caps_lock_inverted():
            code = code.upper()
        if self._is_duplicated(code):
            code = code[: len(code) // 2]
        code = code.removeprefix(prefix)
        if symbology := SYMBOLOGY_IDENTIFIER.match(code):
            code = code[symbology.end() :].removeprefix(prefix)
        return code.strip()

    def _is_caps_lock_inverted(self) -> bool:
        """Return whether every letter is lower case despite Shift.

        Uncorrected, Caps Lock would give a unit a second serial.
        """
        keys = zip(self.characters, self.shifted, strict=True)
        return all(shifted and character.islower() for character, shifted in keys if character.isalpha())

    def _is_duplicated(self, code: str) -> bool:
        """Return whether `code` is one code sent twice.

        Equal halves are not sufficient, since 123123 is a valid serial. There must also be a pause between them, or
        each must have at least MIN_DUPLICATE_LENGTH characters and be neither all digits nor all letters.
        """
        middle = len(code) // 2
        half = code[:middle]
        if middle < 2 or half != code[middle:]:
            return False
        gaps_ms = [later - earlier for earlier, later in pairwise(self.times_ms)]
        middle_gap_ms = gaps_ms.pop(middle - 1)
        has_pause = middle_gap_ms > max(MAX_MEAN_KEY_GAP_MS, 3 * max(gaps_ms))
        return has_pause or (middle >= MIN_DUPLICATE_LENGTH and not half.isdigit() and not half.isalpha())


@dataclass
class KeyBuffer:
    """Bursts less than MAX_STALL_MS apart: typed text, or one scan that stalls may have split."""

    bursts: list[KeyBurst] = field(default_factory=list)
    follows_dropped_enter: bool = False  # so the field holds the previous code too

    def add_key(self, text: str, time_ms: int, field_text: str, *, shifted: bool) -> None:
        if not self.is_in_burst_at(time_ms):
            self.bursts.append(KeyBurst(text_before=field_text))
        self.bursts[-1].add_text(text, time_ms, shifted=shifted)

    def is_in_burst_at(self, time_ms: int) -> bool:
        return self.last_key_ms is not None and time_ms - self.last_key_ms <= MAX_KEY_GAP_MS

    def is_open_at(self, time_ms: int) -> bool:
        return self.last_key_ms is not None and time_ms - self.last_key_ms < MAX_STALL_MS

    @property
    def last_key_ms(self) -> int | None:
        return self.bursts[-1].times_ms[-1] if self.bursts else None

    @property
    def key_count(self) -> int:
        return sum(len(burst.characters) for burst in self.bursts)

    @property
    def has_fast_burst(self) -> bool:
        return any(burst.is_fast for burst in self.bursts)

    @property
    def has_scan(self) -> bool:
        return any(burst.is_scan for burst in self.bursts)

    @property
    def is_repeated_scan(self) -> bool:
        return len(self.bursts) > 1 and all(
            burst.is_scan and burst.characters == self.bursts[0].characters for burst in self.bursts
        )

    @property
    def text_before_scan(self) -> str:
        return next((burst for burst in self.bursts if burst.is_fast), self.bursts[0]).text_before

    def parse_serial(self, prefix: str, *, terminated: bool) -> str | None:
        """Return the serial, or None if the bursts need not belong to one code.

        A slow first burst may be a stray key. Without a terminator, two bursts may be two codes.
        """
        first, *later_bursts = self.bursts
        if self.is_repeated_scan or not any("".join(burst.characters).strip() for burst in later_bursts):
            return first.decode_serial(prefix)
        if not terminated or not first.is_fast:
            return None
        return self.join_bursts().decode_serial(prefix)

    def list_suffixes(self) -> list[str]:
        """Return the text after each pause within the code."""
        if self.is_repeated_scan:
            return []
        texts = ["".join(burst.characters) for burst in self.bursts]
        return [suffix for index in range(1, len(texts)) if (suffix := "".join(texts[index:]).strip())]

    def join_bursts(self) -> KeyBurst:
        return KeyBurst(
            [character for burst in self.bursts for character in burst.characters],
            [time_ms for burst in self.bursts for time_ms in burst.times_ms],
            [shifted for burst in self.bursts for shifted in burst.shifted],
        )


class SerialValidator:
    """Detects two concatenated serials from the recent serials and the pattern. Repeating an input confirms it."""

    def __init__(
        self, list_recent_serials: Callable[[], Iterable[str]], matches_pattern: Callable[[str], bool]
    ) -> None:
        self._list_recent_serials, self._matches_pattern = list_recent_serials, matches_pattern
        self._rejected_serial = ""

    def validate_serial(self, serial: str, suffixes: Sequence[str] = ()) -> bool:
        """Return whether `serial` is one code. `suffixes` holds the text after each pause, if the scan had any."""
        if serial == self._rejected_serial:
            return True
        formats = {_get_format(recent) for recent in self._list_recent_serials()}
        is_valid = not _is_concatenation(serial, formats)
        if is_valid and suffixes:
            # After a lost Enter, the text after one of the pauses is a complete serial.
            is_valid = any(
                is_serial(serial) and not any(map(is_serial, suffixes))
                for is_serial in (self._matches_pattern, lambda text: _get_format(text) in formats)
            )
        self._rejected_serial = "" if is_valid else serial
        return is_valid


def _get_format(serial: str) -> str:
    """Return `serial` with each letter and digit masked, which leaves its length and punctuation."""
    return re.sub(r"[^\W_]", "x", serial)


def _is_concatenation(serial: str, formats: set[str]) -> bool:
    """Return whether `serial` looks like two serials joined.

    The two indicators are a split into known `formats` and a repeated template. If `serial` itself has a known format,
    both are required. Key timing is not used, since a slow scanner is indistinguishable from typing.
    """
    serial_format = _get_format(serial)
    has_known_parts = any(
        serial_format[:index] in formats and serial_format[index:] in formats
        for index in range(MIN_SCAN_LENGTH, len(serial) - MIN_SCAN_LENGTH + 1)
    )
    template = re.sub(r"\d+", "0", serial)
    has_repeated_template = (
        len(serial) >= 2 * MIN_DUPLICATE_LENGTH
        and template == 2 * template[: len(template) // 2]
        and any(map(str.isalpha, template))
    )
    return has_known_parts + has_repeated_template > (serial_format in formats)
