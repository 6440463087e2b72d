"""The `direction` commands: estimate a sound's direction of arrival, and train a model for an array."""

import time
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.common.errors import StationError
from ui.cli.common.options import AsJson, IgnoredStore, create_group, parse_path
from ui.cli.common.output import EXIT_ERROR, EXIT_SUCCESS, print_message, print_output, track_progress

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from station.direction.batch import DirectionResult
    from station.direction.bearing import Bearing

MAX_PLOT_COUNT = 24

app = create_group("Find a sound's direction with a linear microphone array.")

ArrayFile = Annotated[
    Path, typer.Option("--array", metavar="A.toml", parser=parse_path, help="Defines positions_m and sample_rate_hz.")
]


class MethodName(StrEnum):
    SRP = "srp"
    MUSIC = "music"


@app.command("find")
def find_direction(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Multichannel recordings, or one mono file per channel.")
    ],
    array_file: ArrayFile,
    method: Annotated[
        MethodName | None, typer.Option("--method", case_sensitive=False, help="By default, srp.")
    ] = None,
    model_path: Annotated[
        Path | None, typer.Option("--model", metavar="M.h5", help="Use a model from 'direction train'.")
    ] = None,
    excluded_microphones: Annotated[
        list[int] | None, typer.Option("--without", metavar="N", help="Exclude this microphone.")
    ] = None,
    picture_path: Annotated[
        Path | None, typer.Option("--picture", "--plot", metavar="P.png", help="Draw the polar plots to this file.")
    ] = None,
    store_directory: IgnoredStore = None,
    as_json: AsJson = False,
) -> None:
    """Estimate each recording's azimuth. 0 degrees points towards increasing positions, and 90 is broadside."""
    if model_path and (method or excluded_microphones):
        raise StationError("--model sets the method and needs all microphones. Omit --method and --without.")
    from station.direction.batch import estimate_directions
    from station.microphone_array.array import read_array

    array, method_name = read_array(array_file), method or MethodName.SRP
    argument_by_path, exit_status, plotted_results = {Path(file): file for file in files}, EXIT_SUCCESS, []
    for result in estimate_directions(
        [Path(file) for file in files], array, model_path or method_name, excluded_microphones or ()
    ):
        file_names = [argument_by_path[path] for path in result.files]
        if isinstance(result.outcome, StationError):
            print_message(f"Error: {result.outcome}")
            exit_status = EXIT_ERROR
            continue
        if result.rate_hz != array.sample_rate_hz:
            print_message(
                f"{file_names[0]} has a sample rate of {result.rate_hz} Hz, which was used instead of the array "
                f"file's {array.sample_rate_hz} Hz."
            )
        _print_bearing(as_json, file_names, "model" if model_path else method_name, result.outcome)
        plotted_results.append(result)
    if picture_path and plotted_results:
        from ui.shell.plot_export import save_picture

        save_picture(partial(_build_polar_plots, plotted_results[:MAX_PLOT_COUNT]), picture_path)
        if len(plotted_results) > MAX_PLOT_COUNT:
            print_message(f"{picture_path} shows only the first {MAX_PLOT_COUNT} recordings.")
    raise typer.Exit(exit_status)


def _build_polar_plots(results: list[DirectionResult]) -> QWidget:
    from ui.workspaces.engineer.direction_plot import create_polar_grid

    return create_polar_grid(results)


def _print_bearing(as_json: bool, file_names: list[str], method: str, bearing: Bearing) -> None:
    azimuth_deg = None if bearing.azimuth_deg is None else round(bearing.azimuth_deg, 1)
    values = {
        "file": file_names[0],
        "azimuth_deg": azimuth_deg,
        "confidence": round(bearing.confidence, 3),
        "reason": bearing.reason,
        "method": method,
        "files": file_names,
        "strength": bearing.strength.round(3).tolist(),
    }
    text = bearing.reason or f"{azimuth_deg} degrees, confidence {bearing.confidence:.2f}"
    print_output(as_json, values, f"{', '.join(file_names)}: {text}")


@app.command("train")
def train_direction_model(
    array_file: ArrayFile,
    output_path: Annotated[
        Path, typer.Option("--out", metavar="M.h5", parser=parse_path, help="Where to write the model.")
    ],
    recordings_directory: Annotated[
        Path | None,
        typer.Option(
            "--recordings",
            metavar="DIR",
            parser=parse_path,
            help="Train on its subdirectories, each named for its angle.",
        ),
    ] = None,
    room_path: Annotated[Path | None, typer.Option("--room", metavar="R.toml", help="Simulate only this room.")] = None,
    requested_count: Annotated[
        int | None,
        typer.Option("--examples", min=200, max=200_000, metavar="N", help="By default 18000. Fewer train faster."),
    ] = None,
    seed: Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same examples.")] = 0,
    store_directory: IgnoredStore = None,
    as_json: AsJson = False,
) -> None:
    """Train a network for one array. Uses simulated rooms by default, and needs the extra 'deep'."""
    from station.direction import training
    from station.direction.rooms import read_room
    from station.microphone_array.array import read_array

    start_s = time.monotonic()
    array, example_count = read_array(array_file), requested_count or training.DEFAULT_EXAMPLE_COUNT
    room = read_room(room_path, array.positions_m) if room_path else None
    with track_progress() as on_progress:
        training.train_direction_model(
            array,
            output_path,
            on_progress,
            room=room,
            recordings=recordings_directory,
            count=example_count,
            seed=seed,
        )
    elapsed_s = round(time.monotonic() - start_s, 1)
    values = {
        "model": str(output_path),
        "microphones": len(array.positions_m),
        "examples": example_count,
        "seconds": elapsed_s,
    }
    print_output(
        as_json, values, f"Trained {output_path} in {elapsed_s:.0f} s. Use it with 'buzzline direction find --model'."
    )
