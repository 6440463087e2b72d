"""The `sounds noise` commands: export and label the noises that caused retests, and train their classifier."""

from pathlib import Path
from typing import Annotated

import typer

from station.common.errors import StationError
from station.common.keys import to_dict
from ui.cli.common.options import AsJson, StoreDirectory, UserName, create_group, open_store, parse_path
from ui.cli.common.output import print_message, print_messages, print_output, track_progress

SimulatedOption = Annotated[bool, typer.Option("--simulated", help="Use simulated measurements and their classifier.")]
UnitArgument = Annotated[
    str, typer.Argument(metavar="unit", help="A measurement id, or a serial for its last noisy measurement.")
]

app = create_group("Label and classify the noises that caused retests.")


@app.command("list")
def list_noises(
    unnamed: Annotated[bool, typer.Option("--unnamed", help="Only noises with no assigned name.")] = False,
    limit: Annotated[int, typer.Option("--last", min=1, metavar="N", help="The newest N.")] = 100,
    simulated: SimulatedOption = False,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """List retests caused by noise, newest first. Each line has the predicted and the assigned name."""
    from station.sound_classification.noise.labels import list_noisy_takes

    with open_store(store_directory, must_exist=True) as store:
        noisy_records = list_noisy_takes(store, simulated=simulated, limit=limit, unlabelled_only=unnamed)
        if not noisy_records:
            has_simulated = not simulated and list_noisy_takes(store, simulated=True, limit=1)
            print_message("All noises are simulated: add --simulated." if has_simulated else "No noises were found.")
    for noisy in noisy_records:
        take, label_text = noisy.take, f"named {noisy.user_label}" if noisy.user_label else ""
        values = {"id": take.id, "serial": take.serial, "recipe": take.recipe, "time": take.time.isoformat()}
        text = (
            f"{take.time.astimezone():%Y-%m-%d %H:%M:%S}  {take.serial:<14} {take.id}  "
            f"{noisy.predicted_class:<10} {label_text}"
        )
        print_output(as_json, values | {"noise": noisy.predicted_class, "named": noisy.user_label}, text.rstrip())


@app.command("sound")
def export_noise(
    unit: UnitArgument,
    output_path: Annotated[Path, typer.Option("--out", metavar="F.wav", parser=parse_path, help="The output file.")],
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Export a noise at a normalised listening level. Uses the ambient channel, or else the residual."""
    from station.audio.files import write_wav
    from station.sound_classification.noise.labels import find_noisy_take, read_noise_signal
    from station.training.playback import normalise_for_playback

    with open_store(store_directory, must_exist=True) as store:
        samples, rate_hz = read_noise_signal(find_noisy_take(store, unit).path)
    write_wav(output_path, normalise_for_playback(samples, rate_hz), rate_hz)
    print_output(as_json, {"file": str(output_path)}, str(output_path))


@app.command("name")
def label_noise(
    unit: UnitArgument,
    noise_name: Annotated[
        str, typer.Argument(metavar="NAME", help="Such as horn or forklift; none withdraws the name.")
    ],
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Set or correct the name of a measurement's noise."""
    from station.sound_classification.noise.labels import find_noisy_take, set_noise_label

    with open_store(store_directory, must_exist=True) as store:
        take = find_noisy_take(store, unit)
        stored_name = set_noise_label(store, take, None if noise_name.casefold() == "none" else noise_name, user_name)
    print_output(
        as_json,
        {"id": take.id, "serial": take.serial, "named": stored_name},
        f"{take.id}  {stored_name or 'withdrawn'}",
    )


@app.command("train")
def train_noise_classifier(
    clips_directory: Annotated[
        Path | None,
        typer.Option(
            "--clips", metavar="DIR", parser=parse_path, help="Extra ambient clips, one subdirectory per name."
        ),
    ] = None,
    no_clips: Annotated[bool, typer.Option("--no-clips", help="Do not reuse the last clip directory.")] = False,
    simulated: SimulatedOption = False,
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Train the noise classifier on the assigned names. The station uses it from the next unit on."""
    from station.sound_classification.noise.training import get_last_clip_directory, train_from_labelled_noises

    if clips_directory and no_clips:
        raise StationError("Give --clips or --no-clips, not both.")
    with open_store(store_directory, must_exist=True) as store, track_progress("Training") as on_progress:
        directory = None if no_clips else clips_directory or get_last_clip_directory(store, simulated=simulated)
        result = train_from_labelled_noises(
            store, simulated=simulated, clip_directory=directory, user_name=user_name, on_progress=on_progress
        )
    print_messages(result.notes)
    print_output(as_json, to_dict(result), "\n".join(result.format_summary()))
