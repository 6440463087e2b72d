"""The `links` commands, which configure the PLC, test executive and MES integrations."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from station.common.errors import StationError
from ui.cli.common.options import AsJson, StoreDirectory, UserName, create_group, open_store, parse_path
from ui.cli.common.output import EXIT_ERROR, EXIT_SUCCESS, print_message, print_output

if TYPE_CHECKING:
    from station.integrations.settings import IntegrationSettings
    from station.store.store import Store

app = create_group("Configure the PLC, TCP and MES integrations. A running station applies changes immediately.")

EnabledOption = Annotated[
    bool | None, typer.Option("--on/--off", help="Enable or disable it. Other settings are kept.")
]
Address = Annotated[
    str | None, typer.Option("--address", metavar="IP", help="The local address to listen on. Initially 127.0.0.1.")
]
Port = Annotated[int | None, typer.Option("--port", metavar="N", help="The port to listen on.")]
Peers = Annotated[
    list[str] | None,
    typer.Option("--peer", metavar="IP", help="An allowed client. Repeat for the whole list; '' clears it."),
]
FromSerial = Annotated[
    bool | None,
    typer.Option(
        "--recipe-from-serial/--no-recipe-from-serial", help="Select the recipe by serial if a request names none."
    ),
]


@app.command("status")
def print_status(store_directory: StoreDirectory = None, as_json: AsJson = False) -> None:
    """Check each integration."""
    from station.integrations.settings import INTEGRATION_SETTINGS_TYPES

    with open_store(store_directory, must_exist=True) as store:
        check_results = [
            _print_integration(store, settings_type, as_json) for settings_type in INTEGRATION_SETTINGS_TYPES
        ]
    raise typer.Exit(EXIT_SUCCESS if all(check_results) else EXIT_ERROR)


@app.command("modbus")
def configure_modbus(
    enabled: EnabledOption = None,
    address: Address = None,
    port: Port = None,
    peers: Peers = None,
    recipes: Annotated[
        list[str] | None,
        typer.Option("--recipe", metavar="N=NAME", help="Assign a recipe number, such as 1=phone. '1=' clears it."),
    ] = None,
    recipe_from_serial: FromSerial = None,
    low_byte_first: Annotated[
        bool | None, typer.Option("--low-byte-first/--high-byte-first", help="The byte order of text registers.")
    ] = None,
    serial_prefix: Annotated[
        str | None,
        typer.Option(
            "--serial-prefix", metavar="TEXT", help="Generate missing serials from this and the cycle number."
        ),
    ] = None,
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the PLC's Modbus settings."""
    from station.integrations.settings import ModbusSettings

    with open_store(store_directory) as store:
        values = _build_server_settings(enabled, address, port, peers, recipe_from_serial)
        values |= {"low_byte_first": low_byte_first, "serial_prefix": serial_prefix}
        if recipes:
            recipe_by_number = ModbusSettings.from_store(store.root).recipes | dict(map(_parse_recipe_number, recipes))
            values["recipes"] = {number: name for number, name in sorted(recipe_by_number.items()) if name}
        _update_settings(store, ModbusSettings, values, user_name)
        _print_integration(store, ModbusSettings, as_json)


@app.command("tcp")
def configure_tcp(
    enabled: EnabledOption = None,
    address: Address = None,
    port: Port = None,
    peers: Peers = None,
    recipe_from_serial: FromSerial = None,
    renew_token: Annotated[
        bool | None, typer.Option("--new-token/--no-token", help="Generate and print a token, or require none.")
    ] = None,
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the test executives' TCP settings."""
    from station.integrations.settings import TcpSettings, generate_token, hash_token

    values = _build_server_settings(enabled, address, port, peers, recipe_from_serial)
    token = generate_token() if renew_token else None
    if renew_token is not None:
        values["token_sha256"] = hash_token(token) if token else ""
    with open_store(store_directory) as store:
        _update_settings(store, TcpSettings, values, user_name)
        _print_integration(store, TcpSettings, as_json, token)
    if token:
        print_message("Copy the token now. The station stores only its hash, and cannot show it again.")


@app.command("mes")
def configure_mes(
    enabled: EnabledOption = None,
    drop_directory: Annotated[
        Path | None, typer.Option("--folder", metavar="DIR", parser=parse_path, help="The drop directory.")
    ] = None,
    file_format: Annotated[str | None, typer.Option("--format", metavar="json|csv", help="Initially json.")] = None,
    skip_pending: Annotated[bool, typer.Option("--skip-waiting", help="Never send the pending results.")] = False,
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the MES settings. Also delivers pending results to the drop directory."""
    from station.integrations.administration import skip_pending_results
    from station.integrations.mes_delivery import deliver_in_background
    from station.integrations.settings import MesSettings

    values = {
        "enabled": enabled,
        "folder": drop_directory and str(drop_directory.expanduser().absolute()),
        "format": file_format and file_format.lower(),
    }
    with open_store(store_directory) as store:
        if skip_pending:
            print_message(f"Results that will not be sent: {skip_pending_results(store, user_name)}.")
        _update_settings(store, MesSettings, values, user_name)
        with deliver_in_background(store, lambda _: None):  # the status check below reports any error
            pass
        _print_integration(store, MesSettings, as_json)


def _build_server_settings(
    enabled: bool | None, address: str | None, port: int | None, peers: list[str] | None, from_serial: bool | None
) -> dict[str, Any]:
    from station.integrations.settings import split_list

    values = {"enabled": enabled, "address": address, "port": port, "recipe_from_serial": from_serial}
    return values | {"peers": split_list(",".join(peers)) if peers else None}


def _parse_recipe_number(text: str) -> tuple[int, str]:
    number, separator, name = text.partition("=")
    if not (separator and number.strip().isdecimal()):
        raise StationError(f"--recipe must be NUMBER=NAME, such as 1=phone, but is '{text}'.")
    return int(number), name.strip()


def _update_settings(
    store: Store, settings_type: type[IntegrationSettings], values: dict[str, Any], user_name: str | None
) -> None:
    """Save the changed settings. In `values`, None leaves a setting unchanged and "" clears it."""
    from station.integrations.administration import save_integration_settings

    if changes := {key: None if value == "" else value for key, value in values.items() if value is not None}:
        save_integration_settings(store, settings_type.from_store(store.root).replace_values(**changes), user_name)


def _print_integration(
    store: Store, settings_type: type[IntegrationSettings], as_json: bool, token: str | None = None
) -> bool:
    """Print an integration's status and settings, and return whether its check passed."""
    from station.integrations.administration import check_integration

    check_result = check_integration(store, settings_type)
    try:
        values = settings_type.from_store(store.root).model_dump(mode="json")
    except StationError:  # check_result already reports it
        values = {}
    if "token_sha256" in values:
        values["has_token"] = values.pop("token_sha256") is not None
    values |= {"token": token} if token else {}
    lines = [f"{check_result.name}: {check_result.text}"]
    lines += [f"  {key}: {_format_setting(value)}" for key, value in values.items() if value and key != "enabled"]
    print_output(
        as_json,
        {"link": settings_type.section, "ok": check_result.ok, "text": check_result.text} | values,
        "\n".join(lines),
    )
    return check_result.ok


def _format_setting(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={item}" for key, item in value.items())
    return ", ".join(value) if isinstance(value, list) else "yes" if value is True else str(value)
