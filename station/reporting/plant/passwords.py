"""Plant database passwords: in the system's keyring, or in a private file for an account that has none.

A keyring cannot be listed, so the file also names each saved database and the stores that use it.
"""

import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from station.common.errors import StationError
from station.common.file_io import get_data_directory, lock_directory, open_atomic

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

PASSWORDS_FILE = ".plant-passwords.json"  # hidden, so that a backup skips it even if it is inside a store
KEYRING_USER = "buzzline"

log = logging.getLogger(__name__)


class PasswordEntry(BaseModel):
    stores: list[str] = []
    password: str | None = Field(default=None, repr=False)  # None if it is in the keyring


class PasswordFile(BaseModel):
    format: int = 2
    revision: str = ""  # changes with every write, so that the sync service need not poll the keyring
    databases: dict[str, PasswordEntry] = {}
    passwords: dict[str, str] = Field(default={}, repr=False)  # from format 1, until migrated to a keyring


def load_password(database: str, root: Path | None = None) -> str | None:
    """Return the saved password, if it can be read. `root` is the store that sends to `database`, if any."""
    password_file = read_password_file()
    entry = password_file.databases.get(database)
    is_unclaimed = root is not None and (
        str(root) not in entry.stores if entry else database in password_file.passwords
    )
    try:
        if is_unclaimed or (password_file.passwords and _get_keyring()):
            with _edit_password_file() as password_file:
                if root:
                    _add_store(password_file, database, root)
            with _edit_password_file() as password_file:
                _migrate_to_keyring(password_file)
    except StationError as error:
        log.warning("%s", error)
    if password := password_file.passwords.get(database):
        return password
    if (entry := password_file.databases.get(database)) is None or entry.password:
        return entry.password if entry else None
    try:
        with _use_keyring() as keyring:
            return keyring.get_password(_get_service(database), KEYRING_USER)
    except StationError as error:
        log.warning("%s", error)  # libpq's own PGPASSWORD and pgpass may still apply
        return None


def save_password(database: str, password: str, root: Path) -> None:
    with _edit_password_file() as password_file:
        entry = password_file.databases.setdefault(database, PasswordEntry())
        if _get_keyring():
            _write_to_keyring(database, password)
            entry.password = None
        else:
            entry.password = password
        password_file.passwords.pop(database, None)
        _add_store(password_file, database, root)


def delete_unused_passwords(is_used: Callable[[Path, str], bool], *, include_unclaimed: bool) -> None:
    """Delete each password for which `is_used(root, database)` holds for none of its stores.

    Format 1 did not record the stores. `include_unclaimed` also deletes those that no store has read since.
    """
    with _edit_password_file() as password_file:
        unused = [
            database
            for database, entry in password_file.databases.items()
            if (entry.stores or include_unclaimed) and not any(is_used(Path(root), database) for root in entry.stores)
        ]
        if include_unclaimed:
            unused += password_file.passwords.keys() - password_file.databases.keys()
        for database in unused:
            entry = password_file.databases.get(database)
            if password_file.passwords.pop(database, None) or (entry and entry.password):
                password_file.databases.pop(database, None)
    # Plain-text passwords were deleted above, so that a keyring failure cannot leave them behind.
    for database in password_file.databases.keys() & unused:
        with _edit_password_file() as password_file, _use_keyring() as keyring:
            if keyring.get_password(_get_service(database), KEYRING_USER) is not None:
                keyring.delete_password(_get_service(database), KEYRING_USER)
            password_file.databases.pop(database, None)


def read_password_file() -> PasswordFile:
    """Return the file's contents, or defaults if it is unreadable. The server then reports the missing password."""
    with suppress(OSError, ValueError):
        return PasswordFile.model_validate_json((get_data_directory() / PASSWORDS_FILE).read_bytes())
    return PasswordFile()


@contextmanager
def _edit_password_file() -> Iterator[PasswordFile]:
    with lock_directory(get_data_directory()):
        password_file = read_password_file()
        yield password_file
        password_file.format, password_file.revision = PasswordFile().format, secrets.token_hex(8)
        with open_atomic(get_data_directory() / PASSWORDS_FILE, private=True) as file:
            file.write(password_file.model_dump_json().encode())


def _add_store(password_file: PasswordFile, database: str, root: Path) -> None:
    if database in password_file.databases or database in password_file.passwords:
        entry = password_file.databases.setdefault(database, PasswordEntry())
        entry.stores = sorted({*entry.stores, str(root)})


def _migrate_to_keyring(password_file: PasswordFile) -> None:
    if _get_keyring():
        for database, password in password_file.passwords.items():
            _write_to_keyring(database, password)
            password_file.databases.setdefault(database, PasswordEntry())
        password_file.passwords = {}


def _write_to_keyring(database: str, password: str) -> None:
    service = _get_service(database)
    with _use_keyring() as keyring:
        # On Windows, set_password would keep the previous password under a second name.
        if keyring.get_password(service, KEYRING_USER) is not None:
            keyring.delete_password(service, KEYRING_USER)
        keyring.set_password(service, KEYRING_USER, password)


def _get_service(database: str) -> str:
    return f"buzzline:{database}"


def _get_keyring() -> KeyringBackend | None:
    """Return None for keyring's `fail` and `null` backends, which store nothing and have no positive priority."""
    import keyring

    backend = keyring.get_keyring()
    return backend if backend.priority > 0 else None


@contextmanager
def _use_keyring() -> Iterator[KeyringBackend]:
    if (keyring := _get_keyring()) is None:
        raise StationError(
            "The password is in the system's keyring, which this session cannot access. Log in to a desktop session."
        )
    try:
        yield keyring
    except Exception as error:  # backends also raise the errors of D-Bus and of the Windows API
        raise StationError(t"The system's keyring cannot be used: {error}. Unlock it, then try again.") from error
