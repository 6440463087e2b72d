"""Parsing of measurement microphone correction files: a text heading, then rows of Hz and dB."""

import re
from dataclasses import dataclass
from pathlib import Path

from calibration.errors import CalibrationError
from calibration.message import Message
from calibration.number_table import NumberTable, parse_approximate, read_number_table
from calibration.profile import MAX_DEVIATION_DB, CalibrationProfile, check_deviation
from calibration.table_reader import decode_text, parse_number, read_content

MAX_SIZE_MB = 8
MIN_IMPEDANCE_OHMS = 1
IMPEDANCE_TABLE_MESSAGE = (
    "this is an impedance table, not a microphone's correction. Use the microphone's own correction file."
)

_VALUE_PATTERN = r"([+-]?(?:\d{1,9}(?:[.,]\d{1,17})?|[.,]\d{1,17})(?:e[+-]?\d\d?)?)"
_SENSITIVITY = re.compile(
    rf"{_VALUE_PATTERN}[ \t;,\"]{{0,3}}(mV|V|dBV?(?:\W{{0,3}}re\W{{0,3}}1 ?V)?) ?/ ?Pa", re.IGNORECASE
)
_DAYTON_SENSITIVITY = re.compile(rf"\*\s*1000\s*Hz[\s;,\"]+{_VALUE_PATTERN}", re.IGNORECASE)  # dB re 1 V/Pa
_SENS_FACTOR = re.compile(rf"Sens\s*Factor\s*=\s*{_VALUE_PATTERN}", re.IGNORECASE)
_SERIAL = re.compile(r"(?:SERNO|Serial(?:[ _]?(?:no\.?|number))?)\s*[:=]\s*([\w-]+)", re.IGNORECASE)
_LEVEL_COLUMN = re.compile(r"db|mag|level|gain|spl|ampl|dev", re.IGNORECASE)
_DECIBEL_COLUMN = re.compile(r"(?<![a-z])db", re.IGNORECASE)
_IMPEDANCE_COLUMN = re.compile(r"ohm|Ω|imped|^\W*z\W*$|阻抗", re.IGNORECASE)


@dataclass(frozen=True)
class MicrophoneFile:
    hz: tuple[float, ...]  # ascending
    db: tuple[float, ...]  # deviation; positive where the microphone reads high
    sensitivity_mv_per_pa: float | None = None
    # Specific to USB microphones. Its scale depends on the model and the system's input volume, so it is displayed but
    # never applied: such a microphone needs a calibrator.
    sens_factor_db: float | None = None
    serial: str | None = None

    def apply_to_profile(self, profile: CalibrationProfile, name: str = "") -> CalibrationProfile:
        """Return `profile` with this correction.

        The sensitivity is applied too if the input's full-scale voltage is known and the profile has no SPL
        calibration.
        """
        profile = profile.copy_with(deviation_hz=self.hz, deviation_db=self.db, deviation_file=name)
        if profile.microphone_volts_at_full_scale is None or profile.full_scale_db_spl is not None:
            return profile
        return profile.copy_with(microphone_mv_per_pa=self.sensitivity_mv_per_pa)

    def list_warnings(self, profile: CalibrationProfile | None = None) -> list[str]:
        """Return a warning for each value in the heading that `profile` does not use."""
        warnings: list[str] = []
        if self.sens_factor_db is not None:
            warnings.append(
                Message(
                    t"Its Sens Factor of {self.sens_factor_db:g} dB is not applied: its scale depends on the model "
                    t"and on the system's input volume. For dB SPL, use a calibrator."
                )
            )
        if self.sensitivity_mv_per_pa and profile and profile.microphone_mv_per_pa != self.sensitivity_mv_per_pa:
            warnings.append(
                Message(
                    t"Its sensitivity of {self.sensitivity_mv_per_pa:.4g} mV/Pa is not applied. "
                    t"To use it, enter it as the microphone sensitivity, with the input's volts at full scale."
                )
            )
        return warnings


def read_microphone_file(path: Path) -> MicrophoneFile:
    try:
        content = read_content(path, MAX_SIZE_MB)
        if path.suffix.lower() == ".zma":
            raise CalibrationError(IMPEDANCE_TABLE_MESSAGE)
        return parse_microphone_file(decode_text(content))
    except CalibrationError as error:
        raise CalibrationError(t"{path}: {error}") from error


def parse_microphone_file(text: str) -> MicrophoneFile:
    table = read_number_table(text, MAX_DEVIATION_DB)
    names = table.get_column_names()
    has_decibel_column = any(map(_DECIBEL_COLUMN.search, names))
    if not has_decibel_column and any(map(_IMPEDANCE_COLUMN.search, names)):
        raise CalibrationError(IMPEDANCE_TABLE_MESSAGE)
    levels = _parse_levels(table)
    if len(levels) < 2:
        raise CalibrationError(
            "no table of frequencies and decibels was found. Use the manufacturer's text file, or a CSV."
        )
    hz = tuple(sorted(levels))
    db = tuple(levels[frequency] for frequency in hz)
    if hz[-1] < 200:
        raise CalibrationError(t"the table ends at {hz[-1]:g} Hz. Its first column must be in hertz, not kilohertz.")
    heading = "\n".join(table.heading)
    sens_factor, serial = _SENS_FACTOR.search(heading), _SERIAL.search(heading)
    sensitivity = _parse_sensitivity_mv_per_pa(heading)
    # A correction is relative to the midband, so it passes through 0 dB. An impedance stays above Re.
    is_labelled = has_decibel_column or sens_factor or sensitivity
    if not is_labelled and hz[0] <= 1000 and MIN_IMPEDANCE_OHMS <= min(db) <= MAX_DEVIATION_DB:
        raise CalibrationError(
            t"every value is {min(db):g} or more, so this looks like an impedance table: a microphone's correction "
            t'passes through 0 dB. If the values are decibels, put the line "Hz dB" above them.'
        )
    check_deviation(hz, db)
    return MicrophoneFile(
        hz, db, sensitivity, parse_approximate(sens_factor[1]) if sens_factor else None, serial[1] if serial else None
    )


def _parse_levels(table: NumberTable) -> dict[float, float]:
    (frequency_column, level_column), hz_per_unit = table.find_columns(_LEVEL_COLUMN)
    wide_row = next((row for row in table.rows if len(row.cells) > 3), None)
    if wide_row and not any(re.search("[.,]", cell) for row in table.rows for cell in row.cells):
        raise CalibrationError(
            t"line {wide_row.line} has {len(wide_row.cells)} columns of whole numbers. If commas mark the decimals, "
            t"separate the columns with semicolons or tabs."
        )
    levels: dict[float, float] = {}
    for row in table.rows:
        hz = parse_number(row, frequency_column, table.decimal_mark) * hz_per_unit
        db = parse_number(row, level_column, table.decimal_mark)
        if hz < 0:
            raise CalibrationError(t"line {row.line}: {hz:g} Hz is negative. Put frequency first, then decibels.")
        if hz and levels.setdefault(hz, db) != db:  # some tables start at 0 Hz, which no logarithmic axis has
            raise CalibrationError(t"line {row.line} gives {hz:g} Hz a second, different level. Remove one of them.")
    return levels


def _parse_sensitivity_mv_per_pa(heading: str) -> float | None:
    if match := _DAYTON_SENSITIVITY.search(heading):
        unit = "db"
    elif match := _SENSITIVITY.search(heading):
        unit = match[2].lower()
    else:
        return None
    if unit.startswith("db"):
        return float(1000 * 10 ** (min(parse_approximate(match[1]), 100) / 20))
    return parse_approximate(match[1]) * (1 if unit == "mv" else 1000)
