"""The `sync` command, which sends results to the plant database."""

import signal
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from station.common.errors import StationError
from station.common.keys import to_dict
from ui.cli.common.options import AsJson, StoreDirectory, UserName, open_store
from ui.cli.common.output import print_message, print_output, track_progress

if TYPE_CHECKING:
    from station.common.parallel import ProgressCallback
    from station.reporting.plant.address import DatabaseAddress
    from station.store.store import Store

app = typer.Typer()


@app.command("sync")
def sync_database(
    url: Annotated[
        str | None,
        typer.Argument(metavar="url", help="As postgresql://USER@HOST/DATABASE. By default, the one that was saved."),
    ] = None,
    ask_password: Annotated[bool, typer.Option("--ask-password", help="Prompt for the password.")] = False,
    save: Annotated[bool, typer.Option("--save", help="Save the URL for the window and 'serve'.")] = False,
    continuous: Annotated[bool, typer.Option("--continuous", help="Run until Ctrl+C, retrying on errors.")] = False,
    status_only: Annotated[bool, typer.Option("--status", help="Only show the sync status.")] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Stop sending, and delete the password.")] = False,
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Send results, labels and events to the plant's database."""
    from station.reporting.plant.connection import check_database, require_driver
    from station.reporting.plant.settings import resolve_address, save_address
    from station.reporting.plant.sync import sync_store

    if sum((status_only, forget, any((url, ask_password, save, continuous)))) > 1:
        raise StationError("--status and --forget must each be used alone. Omit the URL and the other options.")
    with open_store(store_directory, must_exist=True) as store, track_progress("Sending") as on_progress:
        if forget:
            save_address(store, None, user_name)
        if forget or status_only:
            _print_sync_state(store, as_json)
            return
        require_driver()
        password = typer.prompt("The database's password", hide_input=True, err=True) if ask_password else None
        address = resolve_address(store.root, url, password)
        if save:
            check_database(address)
            save_address(store, address, user_name)
        if continuous:
            _sync_continuously(store, address, on_progress, as_json)
        else:
            _print_sent_count(sync_store(store, address, on_progress), address, as_json)


def _sync_continuously(store: Store, address: DatabaseAddress, on_progress: ProgressCallback, as_json: bool) -> None:
    from station.reporting.plant.settings import read_plant_settings
    from station.reporting.plant.sync import sync_periodically

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    previous_error: str | None = ""
    with suppress(KeyboardInterrupt):
        for outcome in sync_periodically(store, address, read_plant_settings(store.root).every_s, on_progress):
            error_text = str(outcome) if isinstance(outcome, StationError) else None
            if isinstance(outcome, int) and (outcome or previous_error is not None):
                _print_sent_count(outcome, address, as_json)
            elif error_text and error_text != previous_error:
                print_message(f"{error_text} Results are queued until the database is reachable.")
            previous_error = error_text


def _print_sent_count(row_count: int, address: DatabaseAddress, as_json: bool) -> None:
    print_output(
        as_json,
        {"database": str(address), "sent": row_count},
        f"Sent {row_count} measurements and events. {address} is up to date.",
    )


def _print_sync_state(store: Store, as_json: bool) -> None:
    from station.reporting.plant.state import get_sync_state

    if (state := get_sync_state(store)) is None:
        print_output(as_json, {"database": None}, "This station sends to no plant database.")
        return
    last_success = state.last_success
    status_text = (
        f"was last synced at {last_success.astimezone():%Y-%m-%d %H:%M:%S}" if last_success else "has never been synced"
    )
    text = f"{state.database} {status_text}. {state.pending_count} records are pending.\n{state.error or ''}".rstrip()
    print_output(as_json, to_dict(state) | {"last_success": last_success and last_success.isoformat()}, text)
