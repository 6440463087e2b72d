"""Direction estimation for a batch of files, used by the command line and the window."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from station.common.errors import StationError
from station.direction.bearing import Bearing
from station.direction.estimation import METHODS
from station.direction.recordings import RecordingFiles, group_recording_files, read_array_recording
from station.microphone_array.array import LineArray


@dataclass(frozen=True, eq=False)
class DirectionResult:
    files: RecordingFiles
    outcome: Bearing | StationError
    rate_hz: int | None = None


def estimate_directions(
    paths: Sequence[Path], array: LineArray, method: str | Path, excluded_channels: Collection[int] = ()
) -> Iterator[DirectionResult]:
    """Yield a result for each recording, with an error as its outcome if it is unusable.

    `method` is a key of METHODS, or the path of a model file.
    """
    if isinstance(method, Path):
        from station.direction.model_file import load_model  # loads HDF5

        model = load_model(method)
        model.check_array(array.positions_m)
    estimator = model.estimate_bearing if isinstance(method, Path) else METHODS[method]
    for files in group_recording_files(paths):
        try:
            recording = read_array_recording(files, array, excluded_channels)
            yield DirectionResult(files, recording.estimate_bearing(estimator), recording.rate_hz)
        except StationError as error:
            yield DirectionResult(files, error)
