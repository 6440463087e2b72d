"""The address of a plant database. The password is separate from the URL, which is displayed and stored."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from station.common.errors import StationError

ALLOWED_OPTIONS = ("sslmode", "sslrootcert", "sslcert", "sslkey", "connect_timeout", "target_session_attrs", "options")
PASSWORD_OPTION = re.compile(r"(?<=[?&])password=([^&]*)&?")
URL_PATTERN = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?:(?P<user>[^:]*?)(?::(?P<password>.*))?@)?(?P<location>[^@]*)", re.I
)


@dataclass(frozen=True)
class DatabaseAddress:
    url: str  # without the password
    password: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.url.partition("?")[0]


def parse_address(text: str) -> DatabaseAddress:
    """Parse a PostgreSQL URL. Error messages never quote `text`, because it may contain a password.

    SQLAlchemy's parser is not used: it reads the part of a password after an @ as the host.
    """
    password_option = PASSWORD_OPTION.search(text)
    match = URL_PATTERN.fullmatch(PASSWORD_OPTION.sub("", text).strip().rstrip("?&"))
    if not (match and _is_valid_location(match["location"])):
        raise StationError("The database URL must have the form postgresql://USER@HOST[:PORT]/DATABASE.")
    if any(
        name not in ALLOWED_OPTIONS
        for name, _ in parse_qsl(urlsplit(f"//{match['location']}").query, keep_blank_values=True)
    ):
        raise StationError(t"The database URL has an option that is not one of {', '.join(ALLOWED_OPTIONS)}.")
    user = f"{match['user'].replace('@', '%40')}@" if match["user"] else ""
    password = match["password"] or (password_option and password_option[1])
    return DatabaseAddress(f"postgresql://{user}{match['location']}", unquote(password) if password else None)


def _is_valid_location(text: str) -> bool:
    try:
        parts = urlsplit(f"//{text}")
        has_host_and_database = bool(parts.hostname and re.fullmatch(r"/[^/]+", parts.path))
        return has_host_and_database and parts.port != 0 and text.isprintable() and not parts.fragment
    except ValueError:
        return False
