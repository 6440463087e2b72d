"""The `doctor`, `allow-retest` and `name` commands."""

from typing import Annotated

import typer

from station.common.keys import to_dict
from ui.cli.common.options import (
    AsJson,
    RecipeName,
    StoreDirectory,
    UserName,
    find_recipe,
    open_store,
    open_store_with_recipe,
)
from ui.cli.common.output import EXIT_NOT_PASSED, EXIT_SUCCESS, print_message, print_output

app = typer.Typer()


@app.command("doctor")
def diagnose_station(
    recipe_name: Annotated[
        str | None, typer.Argument(metavar="recipe", help="By default, every stored recipe.")
    ] = None,
    device: Annotated[
        str | None, typer.Option("--device", metavar="NAME", help="By default, every calibrated one.")
    ] = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Run diagnostics. Checks the devices, calibration, disk, store and integrations."""
    from station.diagnostics.result import Severity
    from station.diagnostics.runner import run_diagnostics
    from ui.core.language.setting import SECTION, LanguageSettings

    recipe, severities = None if recipe_name is None else find_recipe(recipe_name, store_directory), []
    with open_store(store_directory, must_exist=True) as store:
        for result in run_diagnostics(store, device, recipe, {SECTION: LanguageSettings}):
            severity_text = result.severity if result.severity is Severity.OK else result.severity.upper()
            text = result.text.replace("\n", f"\n{'':<21}")
            print_output(as_json, to_dict(result), f"{severity_text:<9}{result.topic:<12}{text}")
            severities.append(result.severity)
    print_message(f"Faults: {severities.count(Severity.FAULT)}. Warnings: {severities.count(Severity.WARNING)}.")
    raise typer.Exit(EXIT_NOT_PASSED if Severity.FAULT in severities else EXIT_SUCCESS)


@app.command("allow-retest")
def allow_retest(
    recipe_name: RecipeName,
    serial: Annotated[str, typer.Argument(metavar="serial")],
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Allow a retest beyond the limit, or after a bad label."""
    from station.sequencer import unit_rules

    with open_store_with_recipe(store_directory, recipe_name, must_exist=True) as (store, recipe):
        unit_rules.allow_retest(store, recipe, serial, user_name)
    print_output(as_json, {"recipe": recipe.name, "serial": serial}, f"{serial} may be tested once more.")


@app.command("name")
def set_station_name(
    name: Annotated[str | None, typer.Argument(metavar="name", help="By default, the host name.")] = None,
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show or set the station's name on its records."""
    from station.common.station_name import SECTION, StationSettings, read_station_name
    from station.common.toml_file import validate_model

    with open_store(store_directory) as store:
        if name is not None:
            store.save_settings(SECTION, validate_model(StationSettings, {"name": name}, "argument", "name"), user_name)
        print_output(as_json, {"station": read_station_name(store.root)}, read_station_name(store.root))
