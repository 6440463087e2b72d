"""One channel of a take, aligned with its sweep."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from station.analysis.alignment import Correlation, correlate_sweep
from station.analysis.curves import get_curve_axis
from station.analysis.frames import POWER_EPSILON, FrameGrid, Grid, get_frame_grid
from station.analysis.result import Floats
from station.analysis.sweep import Stimulus
from station.analysis.volterra import Decomposition
from station.domain.take import Samples


@dataclass(frozen=True, eq=False)
class AlignedChannel:
    samples: Samples
    stimulus: Stimulus
    correlation: Correlation  # of the recording that defines the alignment; `samples` may be derived from it

    @property
    def arrival(self) -> float:
        """The fractional index in `samples` at which the sweep starts."""
        return self.correlation.arrival

    @property
    def frames(self) -> FrameGrid:
        return get_frame_grid(self.stimulus)

    @property
    def is_cut_short(self) -> bool:
        """Whether the recording lacks part of the sweep between its fades."""
        steady = self.stimulus.steady_slice
        return bool(self.arrival + steady.start < -1 or self.arrival + steady.stop > self.samples.size + 1)

    @cached_property
    def decomposition(self) -> Decomposition:
        return self.frames.model.decompose_recording(self.samples, self.arrival)

    @cached_property
    def level_and_phase(self) -> Floats:
        """The response's level in dB FS and phase in radians, as (2, point)."""
        return get_curve_axis(self.stimulus).compute_level_and_phase(self.decomposition)

    @cached_property
    def distortion_power(self) -> Grid:
        """The power of everything except the linear response, as (frame, bin)."""
        return self.frames.compute_spectrogram(self.decomposition.distortion)

    @cached_property
    def steady_power(self) -> Floats:
        """The median of `distortion_power` over the frames, as (bin,)."""
        rank = len(self.distortion_power) // 2
        median: Floats = np.partition(self.distortion_power, rank, axis=0)[rank].astype(np.float64)
        return median + POWER_EPSILON

    @cached_property
    def sweep_samples(self) -> Samples:
        """The samples from the arrival on, zero-padded if the recording starts late."""
        arrival_index = round(self.arrival)
        return np.pad(self.samples, (-arrival_index, 0)) if arrival_index < 0 else self.samples[arrival_index:]

    @property
    def recorded_slice(self) -> slice:
        """The indices in `sweep_samples` that lie between the fades and were recorded."""
        arrival_index, steady = round(self.arrival), self.stimulus.steady_slice
        return slice(max(steady.start, -arrival_index), min(steady.stop, self.samples.size - arrival_index))


class ChannelAligner:
    """Aligns the channels of one take. Each array is correlated and decomposed once, and must not be modified."""

    def __init__(self, stimulus: Stimulus) -> None:
        self.stimulus = stimulus
        # Keyed by id(samples). Each entry references its array, so that the id cannot be reused.
        self._cache: dict[int, tuple[Samples, AlignedChannel | None]] = {}

    def align_channel(self, samples: Samples | None) -> AlignedChannel | None:
        """Return `samples` aligned with the sweep, or None if the channel is absent or does not contain the sweep."""
        if samples is None:
            return None
        if id(samples) not in self._cache:
            correlation = correlate_sweep(samples, self.stimulus)
            channel = AlignedChannel(samples, self.stimulus, correlation) if correlation else None
            self._cache[id(samples)] = samples, channel
        return self._cache[id(samples)][1]
