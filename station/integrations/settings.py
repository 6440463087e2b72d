"""The integrations' sections of the station's settings."""

import hashlib
import hmac
import re
import secrets
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from calibration.message import Message
from station.common import toml_file
from station.common.section import Section
from station.common.settings import FILE_KIND, SETTINGS_FILE, read_section

LOOPBACK = "127.0.0.1"

Port = Annotated[int, Field(ge=0, le=65_535)]  # 0 selects any free port
RecipeNumber = Annotated[int, Field(ge=1, le=65_535)]
ResultFormat = Literal["json", "csv"]


class IntegrationSettings(Section):
    section: ClassVar[str]
    title: ClassVar[str]

    enabled: bool = False

    @classmethod
    def from_store(cls, root: Path) -> Self:
        return read_section(root, cls.section, cls)

    def replace_values(self, **values: Any) -> Self:
        """Return a copy with `values` replaced. Raise StationError, naming the key, if the result is invalid."""
        return toml_file.validate_model(
            type(self), self.model_dump() | values, f"{SETTINGS_FILE} [{self.section}]", FILE_KIND
        )


class ServerSettings(IntegrationSettings):
    address: str = LOOPBACK
    port: Port
    peers: tuple[str, ...] = Field(default=(), max_length=100)
    recipe_from_serial: bool = False  # if a start request names no recipe

    @property
    def is_local(self) -> bool:
        return ip_address(self.address).is_loopback

    def is_peer_allowed(self, peer: str) -> bool:
        host = ip_address(peer)
        if self.peers:
            return any(host in ip_network(network) for network in self.peers)
        return host.is_loopback

    @field_validator("address")
    @classmethod
    def _check_address(cls, address: str) -> str:
        try:
            return LOOPBACK if address.casefold() == "localhost" else str(ip_address(address))
        except ValueError:
            raise ValueError(
                Message(t"'{address}' is not an IP address: use this computer's, like 192.168.0.20")
            ) from None

    @field_validator("peers")
    @classmethod
    def _check_peers(cls, peers: tuple[str, ...]) -> tuple[str, ...]:
        for peer in peers:
            try:
                network = ip_network(peer)
            except ValueError:
                raise ValueError(Message(t"'{peer}' is not an IP address or network, such as 192.168.0.0/28")) from None
            if network.prefixlen < 8:
                raise ValueError(Message(t"'{peer}' is wider than /8: list the computers that may start a test"))
        return peers

    @model_validator(mode="after")
    def _check_has_peers(self) -> Self:
        if self.enabled and not self.is_local and not self.peers:
            raise ValueError(Message(t"other computers can reach {self.address}: list those that may connect as peers"))
        return self


class ModbusSettings(ServerSettings):
    section = "modbus"
    title = "PLC"

    port: Port = 5020
    recipes: dict[RecipeNumber, Annotated[str, Field(min_length=1)]] = Field(default_factory=dict)
    low_byte_first: bool = False  # of the two characters in a register
    serial_prefix: str | None = Field(default=None, min_length=1, max_length=40)  # if the PLC sends no serial


class TcpSettings(ServerSettings):
    section = "tcp"
    title = "TCP"

    port: Port = 5021
    # Only the digest is stored, so that the store and its backups contain no secret.
    token_sha256: str | None = Field(default=None, pattern="^[0-9a-f]{64}$", repr=False)

    def is_token_valid(self, token: str) -> bool:
        return hmac.compare_digest(hash_token(token), self.token_sha256 or "")

    @model_validator(mode="before")
    @classmethod
    def _reject_plaintext_token(cls, values: Any) -> Any:
        if isinstance(values, dict) and "token" in values:
            raise ValueError("the token must not be stored here: remove it, and run 'buzzline links tcp --new-token'")
        return values

    @model_validator(mode="after")
    def _check_has_token(self) -> Self:
        if self.enabled and not self.is_local and not self.token_sha256:
            raise ValueError(Message(t"other computers can reach {self.address}: generate a new token for them"))
        return self


class MesSettings(IntegrationSettings):
    section = "mes"
    title = "MES"

    directory: str | None = Field(default=None, alias="folder", min_length=1, pattern=r"^[^\x00-\x1f]*$")
    format: ResultFormat = "json"

    @field_validator("directory")
    @classmethod
    def _check_is_absolute(cls, directory: str | None) -> str | None:
        if directory is not None and not Path(directory).is_absolute():
            raise ValueError(Message(t"'{directory}' is a relative path: give the directory's absolute path"))
        return directory

    @model_validator(mode="after")
    def _check_has_directory(self) -> Self:
        if self.enabled and self.directory is None:
            raise ValueError("set 'folder' to the drop directory for results")
        return self


INTEGRATION_SETTINGS_TYPES: tuple[type[IntegrationSettings], ...] = (ModbusSettings, TcpSettings, MesSettings)


def get_integrations_directory(root: Path) -> Path:
    """Return the directory of the integrations' persistent state."""
    return root / "links"


def split_list(text: str) -> list[str]:
    """Return the items of `text`, which are separated by white space, commas or semicolons."""
    return re.findall(r"[^\s,;，；、]+", text)


def generate_token() -> str:
    return secrets.token_hex(16)


def hash_token(token: str) -> str:
    """Return the SHA-256 hex digest. A token has 128 random bits, so it needs no salt or key stretching."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
