"""The file that lists a station's users, with their roles and salted PIN hashes."""

import hashlib
import hmac
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field

from station.common.checksummed_json import dump_checksummed, load_checksummed
from station.common.errors import StationError
from station.common.file_io import (
    CorruptFileError,
    lock_directory,
    require_supported_format,
    retry_file_operation,
    write_durably,
)
from station.common.keys import key

MIN_PIN_LENGTH, MAX_PIN_LENGTH = 4, 64
SCRYPT_COST, SCRYPT_BLOCK_SIZE = 2**15, 8  # 32 MB and about 0.1 s per hash
MAX_MEMORY_BYTES = 2**28


class HashedPin(BaseModel):
    """A PIN's hash with its scrypt parameters, so that a later release can raise them for new PINs."""

    salt: str = Field(pattern="^([0-9a-f]{2})+$")
    scrypt: str = Field(pattern="^[0-9a-f]+$", repr=False)
    n: int
    r: int

    @classmethod
    def from_pin(cls, pin: str) -> Self:
        if not MIN_PIN_LENGTH <= len(pin.strip()) <= MAX_PIN_LENGTH:
            raise StationError(t"A PIN must have {MIN_PIN_LENGTH} to {MAX_PIN_LENGTH} characters.")
        salt = secrets.token_hex(16)
        return cls(
            salt=salt, scrypt=_hash_pin(pin, salt, SCRYPT_COST, SCRYPT_BLOCK_SIZE), n=SCRYPT_COST, r=SCRYPT_BLOCK_SIZE
        )

    def verify_pin(self, pin: str) -> bool:
        return hmac.compare_digest(self.scrypt, _hash_pin(pin, self.salt, self.n, self.r))


def _hash_pin(pin: str, salt: str, cost: int, block_size: int) -> str:
    # A Chinese input method may type digits in their full-width forms.
    normalised = unicodedata.normalize("NFKC", pin).strip().encode(errors="replace")
    return hashlib.scrypt(
        normalised, salt=bytes.fromhex(salt), n=cost, r=block_size, p=1, maxmem=MAX_MEMORY_BYTES, dklen=32
    ).hex()


USERS_FILE = "people/people.json"
IN_USE_MARKER_FILE = "people/in-use"  # ensures that losing USERS_FILE does not disable access control
USERS_FORMAT = 1


class Role(StrEnum):
    OPERATOR = "operator"
    QA = "qa"
    ENGINEER = "engineer"


@dataclass(frozen=True)
class User:
    name: str = field(metadata=key("name"))
    role: Role = field(metadata=key("role"))


class UserAccount(BaseModel):
    name: str
    role: Role
    pin: HashedPin
    failed_attempts: int = Field(default=0, alias="wrong_tries")  # since the last successful sign-in
    last_attempt_s: float = Field(default=0, alias="last_try_s")  # Unix time

    @property
    def user(self) -> User:
        return User(self.name, self.role)


class UserRegistry(BaseModel):
    format_version: int = USERS_FORMAT
    users: list[UserAccount] = Field(alias="people")

    @property
    def engineers(self) -> list[UserAccount]:
        return [account for account in self.users if account.role is Role.ENGINEER]

    def find_account(self, name: str) -> UserAccount | None:
        return next((account for account in self.users if _normalise_name(account.name) == _normalise_name(name)), None)

    def get_account(self, name: str) -> UserAccount:
        if (account := self.find_account(name)) is None:
            # The message omits `name`, which may be a PIN that was typed into the wrong field.
            raise StationError("No user at this station has that name. 'buzzline people list' lists the users.")
        return account


def read_user_registry(root: Path) -> UserRegistry:
    path = root / USERS_FILE
    try:
        if not (root / IN_USE_MARKER_FILE).exists() and not path.exists():
            return UserRegistry(people=[])
        values = load_checksummed(retry_file_operation(path.read_bytes))
        require_supported_format(values["format_version"], USERS_FORMAT, path)
        return UserRegistry.model_validate(values)
    except OSError, ValueError, KeyError, TypeError:
        raise CorruptFileError(
            t"{path} cannot be read, so no user can sign in or make changes. Restore it from a backup, "
            t"or remove its directory and add the users again."
        ) from None  # the chained exception could expose the file's content


@contextmanager
def edit_user_registry(root: Path) -> Iterator[UserRegistry]:
    """Yield the registry under a lock, and write it back unless the block raises."""
    path = root / USERS_FILE
    with lock_directory(path.parent):
        registry = read_user_registry(root)
        yield registry
        write_durably(path, dump_checksummed(registry))
        if not (root / IN_USE_MARKER_FILE).exists():
            write_durably(root / IN_USE_MARKER_FILE, b"")


def _normalise_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
