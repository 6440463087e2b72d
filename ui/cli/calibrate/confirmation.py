"""Confirmation of a large calibration change on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from station.common.errors import StationError

Confirmed = Annotated[
    bool, typer.Option("--changed", help="The hardware or its gain is new: confirm a change of more than 3 dB.")
]


@contextmanager
def suggest_changed_option() -> Iterator[None]:
    """Name the option in the message of an UnconfirmedChangeError."""
    from calibration.changes import UnconfirmedChangeError

    try:
        yield
    except UnconfirmedChangeError as error:
        raise StationError(f"{error} Check the values. If they are right, run this again with --changed.") from error
