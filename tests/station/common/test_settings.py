import pytest
from pydantic import Field

from station.common.errors import StationError
from station.common.section import Section
from station.common.settings import SETTINGS_FILE, read_section, save_section


class ExampleSettings(Section):
    port: int = 502
    token: str = Field(default="0" * 8, min_length=8, repr=False)


def test_a_missing_file_gives_the_defaults(tmp_path):
    assert read_section(tmp_path, "example", ExampleSettings) == ExampleSettings()


def test_saving_keeps_comments_and_other_sections(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text("# line 3\n[other]\nkey = 1\n\n[example]\nport = 1 # the PLC's\n")
    save_section(tmp_path, "example", ExampleSettings(port=5020))
    text = (tmp_path / SETTINGS_FILE).read_text()
    assert read_section(tmp_path, "example", ExampleSettings).port == 5020
    assert all(fragment in text for fragment in ("# line 3", "key = 1", "# the PLC's"))


def test_unknown_key_is_reported_with_its_section(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text("[example]\nprot = 1\n")
    with pytest.raises(StationError, match=r"example\.prot: unknown key\. Did you mean port"):
        read_section(tmp_path, "example", ExampleSettings)


@pytest.mark.parametrize("line", ['token = "hunter2"', "token = hunter2"])
def test_a_secret_is_never_shown(tmp_path, line):
    (tmp_path / SETTINGS_FILE).write_text(f"[example]\n{line}\n")
    with pytest.raises(StationError) as error_info:
        read_section(tmp_path, "example", ExampleSettings)
    assert "hunter2" not in str(error_info.value)


def test_corrupt_file_is_not_overwritten(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text("[example")
    with pytest.raises(StationError, match=SETTINGS_FILE):
        save_section(tmp_path, "example", ExampleSettings())
    assert (tmp_path / SETTINGS_FILE).read_text() == "[example"
