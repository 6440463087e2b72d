"""Array recordings as files: one multichannel file, or one mono file per microphone."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from calibration.message import Message, join_messages
from station.audio.files import open_audio_file, read_channel_rows
from station.common.errors import StationError
from station.direction.bearing import Bearing
from station.direction.estimation import (
    BearingMethod,
    check_samples,
    exclude_microphones,
    find_bearing,
    find_dead_microphones,
)
from station.domain.take import Samples
from station.microphone_array.array import LineArray, Positions

MAX_SAMPLES = 2**27  # over all microphones: 5 min 49 s from eight at 48 kHz
RATE_RANGE_HZ = (4_000, 384_000)
MAX_LENGTH_DIFFERENCE_S = 0.1

RecordingFiles = tuple[Path, ...]  # of one recording


@dataclass(frozen=True, eq=False)
class ArrayRecording:
    samples: Samples  # (microphone, sample)
    rate_hz: int  # the file's rate, which may differ from the array file's
    positions_m: Positions

    def estimate_bearing(self, method: BearingMethod) -> Bearing:
        return find_bearing(self.samples, self.rate_hz, self.positions_m, method)


def group_recording_files(paths: Sequence[Path]) -> list[RecordingFiles]:
    """Return the files of each recording. Mono files form one recording together; otherwise each file is one."""
    if {_read_channel_count(path) for path in paths} - {None} != {1}:
        return [(path,) for path in paths]
    # Shells and file dialogs sort mic10 before mic2, so restore the numeric order.
    return [tuple(sorted(paths, key=_extract_numbers) if _is_sorted_series(paths) else paths)]


def read_array_recording(files: RecordingFiles, array: LineArray, excluded: Collection[int] = ()) -> ArrayRecording:
    """Read a recording. Raises StationError for a wrong channel count, or a dead microphone that is not `excluded`."""
    microphone_count = len(array.positions_m)
    if out_of_range := [number for number in excluded if not 1 <= number <= microphone_count]:
        raise StationError(t"There is no microphone {out_of_range[0]} to exclude: the array has {microphone_count}.")
    samples, rate_hz = (
        _read_multichannel_file(files[0], microphone_count)
        if len(files) == 1
        else _read_mono_files(files, microphone_count)
    )
    try:
        samples, positions_m = exclude_microphones(excluded, samples, array.positions_m)
        check_samples(samples, rate_hz)
    except StationError as error:
        raise StationError(t"{files[0]}: {error}") from error
    numbers = [number for number in range(1, microphone_count + 1) if number not in excluded]
    if dead := [numbers[number - 1] for number in find_dead_microphones(samples)]:
        raise StationError(join_messages(" ", (_describe_dead_microphone(files, number) for number in dead)))
    return ArrayRecording(samples, rate_hz, positions_m)


def _describe_dead_microphone(files: RecordingFiles, number: int) -> str:
    path, channel = (files[0], number) if len(files) == 1 else (files[number - 1], 1)
    return Message(
        t"Microphone {number} has no signal: channel {channel} of {path} is silent, or far quieter than the others. "
        t"Check its cable and gain, or exclude it (--without {number})."
    )


def _read_multichannel_file(path: Path, microphone_count: int) -> tuple[Samples, int]:
    with open_audio_file(path) as file:
        if file.channels != microphone_count:
            raise StationError(
                t"Wrong channel count: {path} has {file.channels}, and the array has {microphone_count} microphones. "
                t"Give files with a channel for each microphone, or one mono file for each."
            )
        return _read_channels(path, file, microphone_count)


def _read_mono_files(files: RecordingFiles, microphone_count: int) -> tuple[Samples, int]:
    if len(files) != microphone_count:
        raise StationError(
            t"Wrong channel count: there are {len(files)} mono files, and the array has {microphone_count} "
            t"microphones. Give one file for each microphone, in the order of positions_m."
        )
    channels: list[Samples] = []
    rates_hz = []
    for path in files:
        with open_audio_file(path) as file:
            (channel,), rate_hz = _read_channels(path, file, microphone_count)
        if any(map(path.samefile, files[: len(channels)])):
            raise StationError(t"{path} is given twice. Give one file for each microphone.")
        channels.append(channel)
        rates_hz.append(rate_hz)
        if rate_hz != rates_hz[0] or abs(channel.size - channels[0].size) > MAX_LENGTH_DIFFERENCE_S * rate_hz:
            raise StationError(
                t"{path} has {channel.size / rate_hz:.2f} s at a sample rate of {rate_hz} Hz, and {files[0]} has "
                t"{channels[0].size / rates_hz[0]:.2f} s at {rates_hz[0]} Hz, so they were not recorded together."
            )
    size = min(channel.size for channel in channels)
    return np.stack([channel[:size] for channel in channels]), rates_hz[0]


def _read_channels(path: Path, file: soundfile.SoundFile, microphone_count: int) -> tuple[Samples, int]:
    if not RATE_RANGE_HZ[0] <= file.samplerate <= RATE_RANGE_HZ[1]:
        raise StationError(
            t"{path} has a sample rate of {file.samplerate} Hz, outside {RATE_RANGE_HZ[0]} to {RATE_RANGE_HZ[1]}."
        )
    if file.frames * microphone_count > MAX_SAMPLES:
        max_duration_s = MAX_SAMPLES / microphone_count / file.samplerate
        raise StationError(
            t"{path} is longer than {max_duration_s:.0f} s, the limit for this array. Trim it to the sound of interest."
        )
    return read_channel_rows(file, range(1, file.channels + 1)), file.samplerate


def _read_channel_count(path: Path) -> int | None:
    """Return the channel count, or None if the file is unreadable; the later read reports that error."""
    try:
        with open_audio_file(path) as file:
            return int(file.channels)
    except StationError:
        return None


def _is_sorted_series(paths: Sequence[Path]) -> bool:
    """Return whether `paths` are in alphabetical order and differ only in their numbers."""
    names = [str(path) for path in paths]
    digits = [re.sub(r"[\W_]", "", name) for name in names]  # as locales other than C sort
    has_common_stem = len({re.sub("[0-9]+", "", name) for name in names}) == 1
    return has_common_stem and (names == sorted(names) or digits == sorted(digits))


def _extract_numbers(path: Path) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", str(path))]
