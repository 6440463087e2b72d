"""The station's settings: one TOML file in the store, with a section for each component."""

from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, create_model

from station.common import toml_file
from station.common.file_io import lock_directory, write_durably

SETTINGS_FILE = "station.toml"
FILE_KIND = "settings file"


def read_all_sections(root: Path) -> dict[str, Any]:
    """Return every section, without validation."""
    path = root / SETTINGS_FILE
    return toml_file.parse_toml(_read_settings_text(path), str(path), FILE_KIND)


def read_section[Model: BaseModel](root: Path, name: str, model: type[Model]) -> Model:
    """Return the validated section `name`, or its defaults if it is missing. Other sections are not validated."""
    path, values = root / SETTINGS_FILE, read_all_sections(root).get(name, {})
    section: Model = getattr(
        toml_file.validate_model(_build_file_model(name, model), {name: values}, str(path), FILE_KIND), name
    )
    return section


def save_section(root: Path, name: str, section: BaseModel) -> None:
    """Write `section`, preserving other sections and comments. An unreadable file raises and is not overwritten."""
    import tomlkit  # the standard library only reads TOML

    path = root / SETTINGS_FILE
    with lock_directory(root):
        text = _read_settings_text(path)
        values = toml_file.parse_toml(text, str(path), FILE_KIND) | {
            name: section.model_dump(mode="json", exclude_none=True)
        }
        document = tomlkit.parse(text)
        toml_file.update_table(document, values)
        write_durably(path, tomlkit.dumps(document).encode())


def _read_settings_text(path: Path) -> str:
    return toml_file.read_text(path, FILE_KIND) if path.exists() else ""


@cache
def _build_file_model(name: str, model: type[BaseModel]) -> type[BaseModel]:
    """Return a model that wraps `model` under `name`, so that validation errors include the section's name."""
    return create_model("Settings", **{name: (model, ...)})  # type: ignore[call-overload, no-any-return]
