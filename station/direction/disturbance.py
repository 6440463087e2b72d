"""The bearing of the ambient noise that invalidated a take, with the unit's own sound masked out."""

import numpy as np
from numpy.typing import NDArray

from station.analysis.sweep import get_stimulus
from station.direction.bearing import DIFFUSE, Bearing
from station.direction.covariance import (
    TINY,
    compute_covariance,
    compute_mean_power,
    compute_stft,
    estimate_reverberation,
    get_bin_frequencies,
    get_frame_size,
)
from station.direction.steering import estimate_with_srp_phat
from station.domain.stimuli import Sweep
from station.domain.take import Samples
from station.microphone_array.array import Positions

MARGIN_FRAMES = 4  # on each side of the sweep, where noise can still invalidate the take
UNIT_SOUND_MARGIN = 10  # over the unit's predicted power at the array
MAX_LEAKAGE_VARIATION = 30  # of the enclosure's leakage at one frequency, over its baseline
TRANSIENT_RATIO = 20  # over a frequency's lower quartile


def estimate_disturbance_bearing(microphone: Samples, array: Samples, positions_m: Positions, sweep: Sweep) -> Bearing:
    """Return the noise's bearing. `microphone` is the test microphone's signal.

    A transient has priority over steady noise, which would invalidate either all takes or none.
    """
    rate_hz = sweep.sample_rate_hz
    enclosure_power = compute_mean_power(compute_stft(microphone[None], rate_hz)) + np.float32(TINY)
    swept_bins, track_frames = _locate_sweep_track(enclosure_power, sweep)
    span = slice(max(track_frames.min() - MARGIN_FRAMES, 0), track_frames.max() + MARGIN_FRAMES + 1)
    cells = compute_stft(array, rate_hz)
    array_power = compute_mean_power(cells)
    is_ambient = ~_find_unit_cells(enclosure_power, array_power, swept_bins, track_frames)[span]
    is_transient = array_power[span] > TRANSIENT_RATIO * np.quantile(array_power, 0.25, axis=0)
    for cell_mask in (is_ambient & is_transient, is_ambient):
        bearing = estimate_with_srp_phat(compute_covariance(cells[:, span], cell_mask), positions_m, rate_hz)
        if bearing.azimuth_deg is not None:
            return bearing
    return Bearing(None, reason=DIFFUSE)


def _locate_sweep_track(enclosure_power: Samples, sweep: Sweep) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the bins that the sweep passes, and the frame index at which it passes each."""
    hz = get_bin_frequencies(sweep.sample_rate_hz)
    first, last = np.searchsorted(hz[:-1], (sweep.min_hz, sweep.max_hz))
    swept_bins = np.arange(first, last + 1)
    seconds = get_stimulus(sweep).hz_to_time(hz[swept_bins])
    frames = np.round(seconds * sweep.sample_rate_hz / (get_frame_size(sweep.sample_rate_hz) // 2)).astype(np.intp)
    tracks = np.clip(np.arange(-1, len(enclosure_power))[:, None] + frames, 0, len(enclosure_power) - 1)
    return swept_bins, tracks[(np.log(enclosure_power[tracks, swept_bins]) @ (1 / hz[swept_bins])).argmax()]


def _find_unit_cells(
    enclosure_power: Samples, array_power: Samples, swept_bins: NDArray[np.intp], track_frames: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Return a mask, as (frame, frequency), of the cells that the unit's sound can explain.

    The fundamental gives the leakage to the array, which also bounds that of harmonics and rattles.
    """
    track_ratios = array_power[track_frames, swept_bins] / enclosure_power[track_frames, swept_bins]
    baseline_ratio = np.quantile(track_ratios, 0.25)
    emission_ratio = np.full(enclosure_power.shape[1], baseline_ratio)
    emission_ratio[swept_bins] = np.clip(track_ratios, baseline_ratio, MAX_LEAKAGE_VARIATION * baseline_ratio)
    is_unit_sound = array_power < UNIT_SOUND_MARGIN * emission_ratio * np.maximum(
        enclosure_power, estimate_reverberation(enclosure_power)
    )
    is_unit_sound[:, swept_bins] |= np.abs(np.arange(len(enclosure_power))[:, None] - track_frames) <= 2
    return np.asarray(is_unit_sound)
