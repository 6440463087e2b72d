"""The station name that is written to unit records and to the plant database."""

import logging
import socket
from getpass import getuser
from pathlib import Path

from pydantic import Field

from station.common.errors import StationError
from station.common.section import Section
from station.common.settings import read_section

SECTION = "station"

log = logging.getLogger(__name__)


class StationSettings(Section):
    name: str | None = Field(default=None, min_length=1, max_length=60, pattern=r"^[^\x00-\x1f]*$")


def read_station_name(root: Path) -> str:
    """Return the configured name, or the host name if it is unset or the settings file is invalid."""
    try:
        return read_section(root, SECTION, StationSettings).name or socket.gethostname()
    except StationError as error:
        log.warning("Using the host name as the station name. %s", error)
        return socket.gethostname()


def get_login_name() -> str:
    try:
        return getuser()
    except KeyError, OSError, ImportError:  # a service or a container may run under a user with no name
        return "unknown"
