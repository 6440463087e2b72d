import json

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail, null
from keyring.errors import KeyringLocked

from station.common.errors import StationError
from station.reporting.plant.address import parse_address
from station.reporting.plant.passwords import PASSWORDS_FILE
from station.reporting.plant.settings import read_plant_settings, resolve_address, save_address
from station.store.store import Store

FIRST_URL, SECOND_URL = "postgresql://qa@db/first", "postgresql://qa@db/second"


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        super().__init__()
        self.passwords, self.is_locked = {}, False

    def get_password(self, service, username):
        if self.is_locked:
            raise KeyringLocked("locked")
        return self.passwords.get((service, username))

    def set_password(self, service, username, password):
        self.passwords[service, username] = password

    def delete_password(self, service, username):
        del self.passwords[service, username]


@pytest.fixture
def password_file(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path)
    return tmp_path / PASSWORDS_FILE


@pytest.fixture
def backend(request, monkeypatch, password_file):
    backend = getattr(request, "param", MemoryKeyring)()
    monkeypatch.setattr(keyring, "get_keyring", lambda: backend)
    return backend


def save_credentials(store, url, password):
    save_address(store, parse_address(f"{url}?password={password}"))


def write_format_1(store, password_file):
    (store.root / "station.toml").write_text(f'[plant]\nurl = "{SECOND_URL}"\n')
    password_file.write_text(json.dumps({"format": 1, "passwords": {FIRST_URL: "secret1", SECOND_URL: "secret2"}}))


def dump_secrets(backend, password_file):
    return password_file.read_text() + str(getattr(backend, "passwords", ""))


def test_a_password_is_stored_only_in_the_keyring(store, backend, password_file):
    save_credentials(store, FIRST_URL, "secret1")
    assert (resolve_address(store.root).password, list(backend.passwords.values())) == ("secret1", ["secret1"])
    assert "secret1" not in password_file.read_text()


@pytest.mark.parametrize("backend", [MemoryKeyring, fail.Keyring, null.Keyring], indirect=True)
def test_a_password_is_deleted_with_its_address(store, backend, password_file):
    save_credentials(store, FIRST_URL, "secret1")
    save_credentials(store, SECOND_URL, "secret2")
    assert "secret1" not in dump_secrets(backend, password_file)
    assert resolve_address(store.root).password == "secret2"
    save_address(store, None)
    assert "secret" not in dump_secrets(backend, password_file)


@pytest.mark.parametrize("backend", [MemoryKeyring, fail.Keyring], indirect=True)
@pytest.mark.parametrize("is_used_first", [False, True])
def test_clearing_address_deletes_every_format_1_password(store, backend, password_file, is_used_first):
    write_format_1(store, password_file)
    if is_used_first:
        assert resolve_address(store.root).password == "secret2"
    save_address(store, None)
    assert "secret" not in dump_secrets(backend, password_file)


def test_passwords_of_format_1_migrate_once_the_keyring_is_unlocked(store, backend, password_file):
    write_format_1(store, password_file)
    backend.is_locked = True
    assert resolve_address(store.root).password == "secret2"
    backend.is_locked = False
    assert resolve_address(store.root).password == "secret2"
    assert "secret" not in password_file.read_text()
    assert resolve_address(store.root, FIRST_URL).password == "secret1"


@pytest.mark.parametrize("other_url", [FIRST_URL, SECOND_URL])
def test_clearing_address_keeps_password_of_another_store(store, backend, tmp_path, other_url):
    with Store(tmp_path / "other") as other:
        save_credentials(store, FIRST_URL, "secret1")
        save_credentials(other, other_url, "secret2")
        save_address(store, None)
        assert resolve_address(other.root).password == "secret2"


def test_a_locked_keyring_never_leads_to_plain_text(store, backend, password_file):
    backend.is_locked = True
    with pytest.raises(StationError, match="keyring cannot be used"):
        save_credentials(store, FIRST_URL, "secret1")
    assert (password_file.exists(), read_plant_settings(store.root).url) == (False, None)


def test_clearing_address_can_be_retried_after_keyring_unlock(store, backend):
    save_credentials(store, FIRST_URL, "secret1")
    backend.is_locked = True
    with pytest.raises(StationError, match="keyring cannot be used"):
        save_address(store, None)
    backend.is_locked = False
    save_address(store, None)
    assert backend.passwords == {}
