"""Reading hand-edited TOML files, with errors that name the key and its fix.

`kind` is the file's description in messages, such as "recipe".
"""

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from calibration.message import Message, join_messages
from station.common.errors import StationError
from station.common.file_io import read_bounded, retry_file_operation


def describe_constraint(error: ErrorDetails) -> Message:
    """Return the words that follow "it must" for the constraint that `error` reports."""
    match error["type"], error.get("ctx", {}):
        case _, {"gt": float(limit) | int(limit)}:
            return Message(t"be greater than {limit:.15g}")
        case _, {"ge": float(limit) | int(limit)}:
            return Message(t"be greater than or equal to {limit:.15g}")
        case _, {"lt": float(limit) | int(limit)}:
            return Message(t"be less than {limit:.15g}")
        case _, {"le": float(limit) | int(limit)}:
            return Message(t"be less than or equal to {limit:.15g}")
        case "enum" | "literal_error", {"expected": choices}:
            return Message(t"be {choices}")
        case "string_too_long", {"max_length": limit}:
            return Message(t"have at most {limit} characters")
        case "too_short", {"min_length": limit}:
            return Message(t"have at least {limit} items")
        case "int_parsing", _:
            return Message("be an integer")
        case "float_parsing", _:
            return Message("be a number")
    # Any other constraint keeps pydantic's wording, which is translated only by an exact match.
    return Message(error["msg"].partition(" should ")[2] or t"be valid ({error['msg']})")


MAX_FILE_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_INLINE_ITEMS = 6
# tomllib's memory grows with the square of a dotted key's length.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")


def read_text(path: Path, kind: str) -> str:
    try:
        content = retry_file_operation(partial(read_bounded, path, MAX_FILE_BYTES))
        if content is None:
            raise StationError(t"{path} is over 1 MB, which is too large for a {kind:t}.")
        return re.sub("\r\n?", "\n", content.decode("utf-8-sig"))
    except OSError as error:
        raise StationError(t"Cannot read the {kind:t} {path}: {error.strerror:t}.") from error
    except UnicodeDecodeError as error:
        raise StationError(t"{path} is not UTF-8 text. Save the {kind:t} again with the encoding UTF-8.") from error


def parse_toml(text: str, source: str, kind: str) -> dict[str, Any]:
    if "\0" in text:
        raise StationError(t"The {kind:t} {source} is corrupt, or is not UTF-8 text. Restore it, or save it as UTF-8.")
    depth_error = StationError(
        t"The {kind:t} {source} is nested more than {MAX_DEPTH} levels deep. Reduce the nesting."
    )
    if _LONG_KEY.search(text):
        raise depth_error
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise depth_error from None
    except ValueError as error:
        line = ""
        if isinstance(error, tomllib.TOMLDecodeError) and error.pos < len(error.doc):
            line = text.split("\n")[error.lineno - 1].rstrip()
        is_shown = line and not re.search(r"(?i)pass|token|secret|://", line)
        cause = Message(t"{error} in {line!r:.100}") if is_shown else error
        raise StationError(
            t"The {kind:t} {source} is not valid TOML: {cause}. "
            t'Write each setting as key = value, text in "straight quotes", and numbers like 0.5, with no unit.'
        ) from None
    if _exceeds_depth(values, MAX_DEPTH):
        raise depth_error
    return values


def _exceeds_depth(value: Any, max_depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return max_depth == 0 or any(_exceeds_depth(item, max_depth - 1) for item in items)


def validate_model[Model: BaseModel](model: type[Model], values: Mapping[str, Any], source: str, kind: str) -> Model:
    """Return `values` validated as `model`. A field with `repr=False` is a secret, and errors never show its value."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        lines = (_add_table_name(_describe_error(detail, model), detail, values) for detail in error.errors())
        messages = join_messages("\n  ", dict.fromkeys(lines))
        raise StationError(t"The {kind:t} {source} cannot be used:\n  {messages}") from None


def read_model[Model: BaseModel](model: type[Model], path: Path, kind: str) -> Model:
    return validate_model(model, parse_toml(read_text(path, kind), str(path), kind), str(path), kind)


def update_table(table: MutableMapping[str, Any], values: Mapping[str, Any], *, is_dotted: bool = False) -> None:
    """Update a tomlkit `table` in place to equal `values`, preserving its comments and layout.

    `is_dotted` means that the table is written as dotted keys, among which tomlkit would put a new table's header.
    """
    dotted_keys = _find_dotted_keys(table)
    for key, value in values.items():
        is_existing_table = isinstance(value, dict) and isinstance(table.get(key), dict)
        if not is_existing_table and table.get(key) != value:
            table[key] = _make_inline(value) if is_dotted or key in dotted_keys else value
        if isinstance(value, dict):
            update_table(table[key], value, is_dotted=is_dotted or key in dotted_keys)
        if isinstance(value, list) and len(value) > MAX_INLINE_ITEMS and "\n" not in table[key].as_string():
            table[key].multiline(True)
    # Deletions come last: tomlkit loses writes to a table that is split across the file once it has been emptied.
    for key in [key for key in table if key not in values]:
        del table[key]


def _find_dotted_keys(table: Mapping[str, Any]) -> set[str]:
    from tomlkit.container import Container
    from tomlkit.items import Table

    container = table.value if isinstance(table, Table) else table
    return (
        {key.key for key, _ in container.body if key and key.is_dotted()} if isinstance(container, Container) else set()
    )


def _make_inline(value: Any) -> Any:
    """Return `value` as a tomlkit item that has no table headers."""
    import tomlkit

    wrapper = tomlkit.inline_table()
    wrapper["value"] = value
    return tomlkit.value(tomlkit.item(wrapper.item("value")).as_string())


def _add_table_name(text: str, detail: ErrorDetails, values: Mapping[str, Any]) -> str:
    """Append the `name` of the [[table]] that has the error, because `text` has only its number."""
    match detail["loc"]:
        case (str(key), int(index), *_) if isinstance(tables := values.get(key), list):
            if isinstance(tables[index], dict) and (name := tables[index].get("name")):
                return Message(t"{text:t} (in {name!r:.60})")
    return text


def _describe_error(detail: ErrorDetails, model: type[BaseModel]) -> str:
    path = tuple(str(part + 1) if isinstance(part, int) else part for part in detail["loc"])  # items count from 1
    key, location = ".".join(path), tuple(part for part in detail["loc"] if isinstance(part, str))
    match detail["type"]:
        case "extra_forbidden":
            return Message(t"{key}: unknown key. {_suggest_key(location, model):t}")
        case "missing" if len(location) > 1:
            return Message(t"{key}: missing. Add it under {_format_header(location[:-1], model)}.")
        case "missing":
            return Message(t"{key}: missing. Add it.")
        case "value_error":
            text = str(detail["ctx"]["error"])
            sentence = text if text.endswith(".") else Message(t"{text:t}.")
            return Message(t"{key}: {sentence:t}") if key else sentence
        case "tuple_type" if "checks" in location:
            line_key = ".".join(path[: path.index("checks") + (5 if "grades" in path else 3)])
            return Message(t"{line_key}: write the line as [hertz, limit] points, like [[100, -20], [4000, -30]].")
        case "tuple_type" if _is_table_array(location, model):
            return Message(t"{key}: write [[{key}]], with double brackets, above each one.")
        case "model_type":
            header = _format_header(location, model)
            return Message(t"{key}: must be a section. Write {header} on a line of its own, with its keys below.")
    setting = f"{key} = {detail['input']!r:.60}" if _collect_keys(model).get(location, True) else key
    return Message(t"{setting}: it must {describe_constraint(detail)}.")


def _is_table_array(location: tuple[str, ...], model: type[BaseModel]) -> bool:
    arrays = [
        (field.alias or name,) for name, field in model.model_fields.items() if get_origin(field.annotation) is tuple
    ]
    return location in arrays and any(key[:-1] == location for key in _collect_keys(model))


def _format_header(location: tuple[str, ...], model: type[BaseModel]) -> str:
    header = f"[{'.'.join(location)}]"
    return f"[{header}]" if _is_table_array(location, model) else header


def _suggest_key(location: tuple[str, ...], model: type[BaseModel]) -> str:
    keys = list(_collect_keys(model))
    section, name = location[:-1], location[-1].lower()
    # A grade's name is the user's, so it is not part of the model's key paths.
    section = tuple(part for parent, part in zip(("", *section), section, strict=False) if parent != "grades")
    sibling_keys = [key[-1] for key in keys if key[:-1] == section]
    # Checks have key names in common, so another check's key is invalid here and not misplaced.
    owner_sections = [key[:-1] for key in keys if key[-1] == name and not ("checks" in key and "checks" in location)]
    owner_sections.sort(key=lambda owner: owner[:1] != section[:1])
    if name not in sibling_keys and owner_sections:
        if _is_table_array(section[:1], model) and owner_sections[0][:1] not in (section[:1], ()):
            header = _format_header(owner_sections[0], model)
            return Message(t"It applies to all {section[0]}: move it under {header}, at the top level.")
        return (
            Message(t"Move it under {_format_header(owner_sections[0], model)}.")
            if owner_sections[0]
            else "Move it to the top, above every [section]."
        )
    if close_matches := get_close_matches(name, sibling_keys, n=1):
        return Message(t"Did you mean {close_matches[0]}?")
    return Message(t"The keys here are {', '.join(sibling_keys)}.")


def _collect_keys(model: type[BaseModel]) -> dict[tuple[str, ...], bool]:
    """Return whether each key's value may be shown in messages, by the key's path."""
    keys: dict[tuple[str, ...], bool] = {}
    for field_name, field in model.model_fields.items():
        name = field.alias or field_name
        keys[name,] = field.repr
        for section in get_args(field.annotation) or [field.annotation]:  # an optional section is a union with None
            if isinstance(section, type) and issubclass(section, BaseModel):
                keys |= {(name, *key): is_printable for key, is_printable in _collect_keys(section).items()}
    return keys
