"""The frequency range and excess level of a failure within the sweep."""

import numpy as np

from calibration.message import Message
from station.analysis.frames import Grid, power_to_db
from station.domain.verdict import Reason
from station.judge.core.results import format_hz_range
from station.judge.perceptual.masking import MaskingModel
from station.judge.perceptual.reference import GoodUnitReference, smooth_cells

EXTENT_FRACTION = 0.25  # Of the peak ratio. Heuristic: the -6 dB points; not optimised.
REASON_PREFIXES = {"rub_buzz": "Rub and buzz", "unfamiliar": "Unclassified rub and buzz"}


def find_column_extent(ratios: Grid) -> tuple[int, int]:
    """Return the first and last columns where the smoothed ratio reaches EXTENT_FRACTION of its peak."""
    column_peaks = smooth_cells(smooth_cells(ratios, axis=1)).max(axis=(0, 1)).clip(0)
    columns = np.flatnonzero(column_peaks >= EXTENT_FRACTION * column_peaks.max())
    return int(columns[0]), int(columns[-1])


def describe_failure(
    code: str, ratios: Grid, views: Grid, masking: MaskingModel, reference: GoodUnitReference
) -> Reason:
    smoothed_ratios = smooth_cells(smooth_cells(ratios, axis=1))
    view, band, column = np.unravel_index(smoothed_ratios.argmax(), smoothed_ratios.shape)
    first_column, last_column = find_column_extent(ratios)
    half_column = np.sqrt(masking.column_hz[1] / masking.column_hz[0])
    start_hz, stop_hz = sorted(
        (float(masking.column_hz[first_column] / half_column), float(masking.column_hz[last_column] * half_column))
    )
    peak_region = np.s_[view, max(band - 1, 0) : band + 2, max(column - 1, 0) : column + 2]
    baseline = np.maximum(reference.median_power, reference.floor)
    excess_db = float(power_to_db(np.asarray(views[peak_region].sum() / baseline[peak_region].sum())))
    text = Message(
        t"{REASON_PREFIXES[code]:t} at {format_hz_range(start_hz, stop_hz)} in the sweep, "
        t"{excess_db:.0f} dB above good units near {masking.band_hz[band] / 1000:.1f} kHz"
    )
    return Reason(code, text, start_hz, stop_hz, excess_db)
