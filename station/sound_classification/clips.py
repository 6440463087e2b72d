"""Sound files of any rate, length and channel count, as mono samples."""

import heapq
from pathlib import Path

import numpy as np

from station.audio.files import open_audio_file
from station.common.errors import StationError
from station.domain.take import Samples
from station.sound_classification.features import resample_signal

BLOCK_S, MAX_BLOCKS = 5, 12  # only the loudest minute of a longer clip is used
RATE_RANGE_HZ = (1000, 768_000)
WORKING_RATE_RANGE_HZ = (8000, 32_000)
PLAYBACK_RATE_HZ = 48_000
MAX_BLOCK_VALUES = 2**24
CANCELLATION_RATIO = 0.03  # energy of the channel sum over that of the loudest channel


def read_clip(path: Path, rate_hz: int) -> Samples:
    """Return mono samples at `rate_hz`, with digital silence trimmed from the ends; empty for a silent clip."""
    loudest: list[tuple[float, int, Samples]] = []
    with open_audio_file(path) as file:
        file_rate_hz = _validate_rate(path, file.samplerate)
        size, block_index = min(BLOCK_S * file_rate_hz, MAX_BLOCK_VALUES // file.channels), 0
        while len(block := file.read(size, "float32", always_2d=True)):
            if not np.all(np.abs(block) < 1e12):
                raise StationError(t"{path} is corrupt: it contains NaN, infinite or out-of-range samples.")
            mono, block_index = _mix_to_mono(block), block_index + 1
            push_block = (
                heapq.heappush if len(loudest) < MAX_BLOCKS * BLOCK_S * file_rate_hz // size else heapq.heappushpop
            )
            push_block(loudest, (float(mono.var()), -block_index, mono))
    blocks = [mono for *_, mono in sorted(loudest, key=lambda entry: -entry[1])]
    samples = np.trim_zeros(np.concatenate([np.zeros(0, np.float32), *blocks]))
    if samples.size == 0 or np.ptp(samples) == 0:
        return samples[:0]
    return resample_signal(samples - samples.mean(), file_rate_hz, rate_hz)


def read_sample_rate(path: Path) -> int:
    with open_audio_file(path) as file:
        return _validate_rate(path, file.samplerate)


def select_working_rate(rates_hz: list[int]) -> int:
    """Return a rate that 90% of the clips reach, so that a recorder's bandwidth cannot reveal a class."""
    return int(np.clip(np.quantile(rates_hz, 0.1, method="lower"), *WORKING_RATE_RANGE_HZ))


def _mix_to_mono(block: Samples) -> Samples:
    """Return the mean of the channels, or the loudest channel if they cancel."""
    if block.shape[1] == 1:
        return block[:, 0]
    mean, energies = (
        block @ np.full(block.shape[1], 1 / block.shape[1], np.float32),
        np.einsum("ij,ij->j", block, block),
    )
    cancelled = mean @ mean < CANCELLATION_RATIO * energies.max() / block.shape[1] ** 2
    return np.asarray(block[:, energies.argmax()].copy() if cancelled else mean)


def _validate_rate(path: Path, rate_hz: int) -> int:
    min_hz, max_hz = RATE_RANGE_HZ
    if not min_hz <= rate_hz <= max_hz:
        raise StationError(t"{path} is sampled at {rate_hz} Hz. A clip's rate must be from {min_hz} to {max_hz} Hz.")
    return rate_hz


def read_clip_for_playback(path: Path) -> tuple[Samples, int]:
    """Return the clip as `read_clip` prepares it, at PLAYBACK_RATE_HZ, and that rate."""
    samples = read_clip(path, PLAYBACK_RATE_HZ)
    if samples.size == 0:
        raise StationError(t"{path} is silent.")
    return samples, PLAYBACK_RATE_HZ
