"""Curves as CSV for spreadsheets, and as FRD and ZMA for crossover and enclosure programs."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from station.analysis.measurement import Measurement
from station.analysis.result import Curve, Floats
from station.common.errors import StationError
from station.common.file_io import write_durably

SUFFIXES = (".csv", ".frd", ".zma")


def require_supported_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise StationError(t"The extension of {path.name} is not supported: use {', '.join(SUFFIXES)}.")


def write_curves(path: Path, measurement: Measurement, noise_floor: Mapping[str, Curve] | None = None) -> None:
    require_supported_suffix(path)
    analysis, impedance, suffix = measurement.analysis, measurement.impedance, path.suffix.lower()
    if suffix == ".zma":
        if impedance is None:
            raise StationError(
                "This measurement has no impedance, which requires calibrated voltage sense and current channels."
            )
        text = _format_three_columns(impedance.hz, np.abs(impedance.ohms), np.angle(impedance.ohms))
    elif not analysis.curves:
        raise StationError("No sweep was found in this measurement, so it has no curves.")
    elif measurement.is_tone:
        if suffix == ".frd":
            raise StationError("A tone has no frequency response. Export it as .csv, or select a sweep step.")
        text = _format_tone_csv(analysis.curves, noise_floor or {})
    elif suffix == ".frd":
        response = analysis.curves["response"]
        text = _format_three_columns(response.hz, response.db, analysis.maps["phase"].astype(float))
    else:
        text = _format_csv(measurement, noise_floor or {})
    write_durably(path, text.encode())


def _format_tone_csv(curves: Mapping[str, Curve], noise_floor: Mapping[str, Curve]) -> str:
    """Return a row for the tone's frequency and for each band, with empty cells where a curve has no point."""
    named_curves = {**curves} | {f"{name}_noise_floor": curve for name, curve in noise_floor.items()}
    columns = {
        f"{name} ({curve.unit})": {hz: f"{db:.4f}" for hz, db in zip(curve.hz, curve.db, strict=True)}
        for name, curve in named_curves.items()
    }
    frequencies = sorted({hz for cells in columns.values() for hz in cells})
    rows = ([f"{hz:.4f}", *(cells.get(hz, "") for cells in columns.values())] for hz in frequencies)
    text = io.StringIO()
    csv.writer(text).writerows([["frequency (Hz)", *columns], *rows])
    return text.getvalue()


def _format_three_columns(hz: Floats, magnitudes: Floats, radians: Floats) -> str:
    """Return tab-separated rows of Hz, magnitude and degrees, with no header: comment syntax varies by program."""
    degrees = np.degrees(radians).clip(-180, 180)
    return "".join("{:.4f}\t{:.4f}\t{:.2f}\r\n".format(*row) for row in zip(hz, magnitudes, degrees, strict=True))


def _format_csv(measurement: Measurement, noise_floor: Mapping[str, Curve]) -> str:
    """Return all curves as CSV. They share one frequency axis, and a shorter curve leaves its other cells empty."""
    hz = measurement.analysis.curves["response"].hz

    def pad_start(curve: Curve) -> Floats:
        return np.concatenate([np.full(np.count_nonzero(hz < curve.hz[0]), np.nan), curve.db])

    columns = {"frequency (Hz)": hz} | {
        f"{name} ({curve.unit})": pad_start(curve) for name, curve in measurement.curves.items()
    }
    if measurement.impedance:
        columns["impedance_phase (degrees)"] = np.angle(measurement.impedance.ohms, deg=True)
    columns["response_phase (degrees)"] = np.degrees(measurement.analysis.maps["phase"].astype(float)).clip(-180, 180)
    columns |= {f"{name}_noise_floor ({curve.unit})": pad_start(curve) for name, curve in noise_floor.items()}
    text = io.StringIO()
    rows = (
        [f"{values[row]:.4f}" if row < values.size and not np.isnan(values[row]) else "" for values in columns.values()]
        for row in range(hz.size)
    )
    csv.writer(text).writerows([list(columns), *rows])
    return text.getvalue()
