"""The station's plant database settings. The store holds the address, but never the password."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field, field_validator

from station.common.errors import StationError
from station.common.section import Section
from station.common.settings import read_section
from station.reporting.plant.address import DatabaseAddress, parse_address
from station.reporting.plant.passwords import delete_unused_passwords, load_password, save_password

if TYPE_CHECKING:
    from station.store.store import Store

SECTION = "plant"


class PlantSettings(Section):
    url: str | None = Field(default=None, repr=False)
    every_s: float = Field(default=10, ge=0.1, le=86_400)

    @field_validator("url")
    @classmethod
    def _validate_url(cls, text: str | None) -> str | None:
        try:
            address = parse_address(text) if text else None
        except StationError as error:
            raise ValueError(str(error)) from None
        if address and address.password:
            raise ValueError(
                "the URL must not contain a password: remove it, and run 'buzzline sync --save --ask-password'"
            )
        return address.url if address else None


def read_plant_settings(root: Path) -> PlantSettings:
    return read_section(root, SECTION, PlantSettings)


def resolve_address(root: Path, text: str | None = None, password: str | None = None) -> DatabaseAddress:
    """Return the address in `text`, or else the station's. If no password is supplied, load the saved one."""
    if not (text := text or read_plant_settings(root).url):
        raise StationError(
            "This station has no plant database. Set one with: buzzline sync postgresql://USER@HOST/DATABASE --save"
        )
    address = parse_address(text)
    if password := password or address.password:
        return replace(address, password=password)
    database = str(address)
    return replace(address, password=load_password(database, root if _uses_database(root, database) else None))


def save_address(store: Store, address: DatabaseAddress | None, user_name: str | None = None) -> None:
    """Save `address`, or disable synchronisation if it is None.

    Delete passwords that none of this user's stores use.
    """
    user_name, previous_settings = store.access.require_authorization(user_name), PlantSettings()
    with suppress(StationError):  # saving must be able to replace an invalid section
        previous_settings = read_plant_settings(store.root)
    if address and previous_settings.url:
        # Reading a password of format 1 assigns it to this store, so that it is deleted below.
        load_password(str(DatabaseAddress(previous_settings.url)), store.root)
    if address and address.password:
        save_password(str(address), address.password, store.root)
    store.save_settings(
        SECTION, previous_settings.model_copy(update={"url": address.url if address else None}), user_name
    )
    delete_unused_passwords(_uses_database, include_unclaimed=address is None)


def _uses_database(root: Path, database: str) -> bool:
    with suppress(StationError):
        return (url := read_plant_settings(root).url) is not None and str(DatabaseAddress(url)) == database
    return False
