"""The `people` commands, which manage users and print the audit log."""

from typing import Annotated, Literal

import typer

from station.common.keys import to_dict
from ui.cli.common.authentication import read_new_pin, read_pin
from ui.cli.common.options import AsJson, StoreDirectory, UserName, create_group, open_store
from ui.cli.common.output import print_message, print_output

RoleName = Literal["operator", "qa", "engineer"]

app = create_group("Manage users and roles, and read the audit trail.")


@app.command("list")
def list_users(store_directory: StoreDirectory = None, as_json: AsJson = False) -> None:
    """List the users and their roles."""
    with open_store(store_directory, must_exist=True) as store:
        for user in store.users.list_users():
            print_output(as_json, to_dict(user), f"{user.role:<9} {user.name}")
        if store.access.is_authorized():
            print_message("There is no engineer, so anyone may change this station. 'buzzline people add' adds one.")


@app.command("add")
def add_user(
    name: Annotated[str, typer.Argument(metavar="name")],
    role: Annotated[
        RoleName, typer.Option("--role", case_sensitive=False, help="Once an engineer exists, changes require one.")
    ],
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Add a user. The PIN is prompted for, or read from BUZZLINE_NEW_PIN or standard input."""
    from station.store.user_registry import Role

    with open_store(store_directory) as store:
        user_name = store.access.require_authorization(user_name)
        user = store.users.add_user(name, Role(role), read_new_pin(name), user_name)
    print_output(as_json, to_dict(user), f"Added {user.name} as {user.role}.")


@app.command("remove")
def remove_user(
    name: Annotated[str, typer.Argument(metavar="name")],
    allow_last_engineer: Annotated[
        bool, typer.Option("--even-last", help="Allow removing the last engineer, which ends access control.")
    ] = False,
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Remove a user. The name stays on existing records."""
    with open_store(store_directory, must_exist=True) as store:
        user = store.users.remove_user(name, user_name, allow_last_engineer=allow_last_engineer)
    print_output(as_json, to_dict(user), f"Removed {user.name}.")


@app.command("role")
def set_user_role(
    name: Annotated[str, typer.Argument(metavar="name")],
    role: Annotated[RoleName, typer.Argument(metavar="role", case_sensitive=False)],
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Change a user's role."""
    from station.store.user_registry import Role

    with open_store(store_directory, must_exist=True) as store:
        user = store.users.set_role(name, Role(role), user_name)
    print_output(as_json, to_dict(user), f"The role of {user.name} is {user.role}.")


@app.command("pin")
def set_user_pin(
    name: Annotated[str, typer.Argument(metavar="name")],
    user_name: UserName = None,
    store_directory: StoreDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Replace a PIN. An engineer may replace anyone's; for your own, give --by and your name."""
    from station.store.user_registry import read_user_registry

    with open_store(store_directory, must_exist=True) as store:
        registry = read_user_registry(store.root)
        account = registry.get_account(name)
        if user_name and registry.find_account(user_name) is account:
            store.access.sign_in(account.name, read_pin(account.name))
        else:
            user_name = store.access.require_authorization(user_name)
        user = store.users.set_pin(name, read_new_pin(account.name), user_name)
    print_output(as_json, to_dict(user), f"The PIN of {user.name} has been changed.")


@app.command("trail")
def print_audit_log(store_directory: StoreDirectory = None, as_json: AsJson = False) -> None:
    """List every change and sign-in, oldest first."""
    from station.store.audit_log import AUDIT_LOG_KINDS, describe_event

    with open_store(store_directory, must_exist=True) as store:
        events = store.events.find_events(kinds=AUDIT_LOG_KINDS)
    for event in events:
        text = describe_event(event)
        values = to_dict(event) | {"time": event.time.isoformat(), "text": text}
        print_output(as_json, values, f"{event.time.astimezone():%Y-%m-%d %H:%M:%S}  {event.user_name:<14} {text}")
    if not events:
        print_message("Nothing has been changed yet.")
