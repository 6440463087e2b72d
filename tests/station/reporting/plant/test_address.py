import os
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.common import extras
from station.common.errors import StationError
from station.common.file_io import get_data_directory
from station.reporting.plant.address import DatabaseAddress, parse_address
from station.reporting.plant.connection import create_plant_engine
from station.reporting.plant.passwords import PASSWORDS_FILE
from station.reporting.plant.settings import read_plant_settings, resolve_address, save_address


@given(st.text(min_size=1), st.sampled_from(["postgres://qa:{}@db:5433/a", "postgresql://qa@db:5433/a?password={}"]))
def test_password_is_separated_from_url(password, url_template):
    assert parse_address(url_template.format(quote(password, safe=""))) == DatabaseAddress(
        "postgresql://qa@db:5433/a", password
    )


@given(st.text(" @:/?#&'\"\\王x", min_size=1))
def test_password_needs_no_percent_encoding(password):
    address = parse_address(f"postgresql+psycopg://qa:{password}@[::1]/a?sslmode=require")
    assert address == DatabaseAddress("postgresql://qa@[::1]/a?sslmode=require", password)


@pytest.mark.parametrize(
    "text",
    [
        "mysql://qa:hunter2@db/a",
        "postgresql://qa:hunter2/a",
        "postgresql://qa:hunter2@db",
        "postgresql://qa:hunter2@db:99999/a",
        "postgresql://qa@db/a?sslpassword=hunter2",
        "postgresql://qa@db/a?password=x&hunter2",
        "host=db password=hunter2",
    ],
)
def test_invalid_address_is_not_quoted_in_error(text, tmp_path):
    (tmp_path / "station.toml").write_text(f'[plant]\nurl = "{text}"')
    for read in (lambda: parse_address(text), lambda: read_plant_settings(tmp_path)):
        with pytest.raises(StationError, match="database URL") as raised:
            read()
        assert "hunter2" not in str(raised.getrepr(style="native").reprcrash)


def test_the_password_is_saved_outside_the_store_and_for_one_database(store):
    save_address(store, parse_address("postgresql://qa:hunter2@db/a"))
    assert resolve_address(store.root).password == "hunter2"
    assert "hunter2" not in repr(resolve_address(store.root))
    assert resolve_address(store.root, "postgresql://qa@elsewhere/a").password is None
    assert not [path for path in store.root.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]
    assert os.name == "nt" or (get_data_directory() / PASSWORDS_FILE).stat().st_mode & 0o077 == 0
    save_address(store, None)
    assert "hunter2" not in (get_data_directory() / PASSWORDS_FILE).read_text()
    with pytest.raises(StationError, match="no plant database"):
        resolve_address(store.root)


def test_a_password_in_the_settings_is_refused(tmp_path):
    (tmp_path / "station.toml").write_text('[plant]\nurl = "postgresql://qa:hunter2@db/a"')
    with pytest.raises(StationError, match="must not contain a password") as raised:
        resolve_address(tmp_path)
    assert "hunter2" not in str(raised.value)


def test_missing_driver_error_gives_install_command(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    with pytest.raises(StationError, match=r"uv tool install .*\[plant\]"):
        create_plant_engine(DatabaseAddress("postgresql://db/a"))
