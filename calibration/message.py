"""English text that keeps its template and values, so that it can be translated where it is shown."""

from collections.abc import Iterable, Mapping
from string.templatelib import Interpolation, Template, convert
from typing import Any, Self

TRANSLATE_SPEC = "t"  # as in t"{error.strerror:t}": the value is a constant text that has a catalogue entry


class Message(str):
    """A `str` whose value is the English text. String operations on it return a plain `str`, with no template.

    Build it from a t-string, from a constant text, or from a positional template and its formatted values.
    """

    template: str  # the catalogue key; a `str.format` template only if there are values
    values: tuple[str, ...]  # formatted; a Message is translated, and a plain `str` is copied

    def __new__(cls, source: Template | str, *values: str) -> Self:
        if isinstance(source, cls):
            return source
        if isinstance(source, Template):
            values = tuple(map(_format_value, source.interpolations))
            source = build_template(source.strings)
        message = super().__new__(cls, source.format(*values) if values else source)
        vars(message).update(template=source, values=values)
        return message

    def __str__(self) -> str:
        return self  # so that str(error) keeps the template

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot set {name}: a Message is immutable")


class MessageError(Exception):
    """An exception that accepts a t-string, and converts it to a Message."""

    def __init__(self, *args: object) -> None:
        super().__init__(*(Message(arg) if isinstance(arg, Template) else arg for arg in args))


def build_template(literals: tuple[str, ...]) -> str:
    """Return `literals` with {0}, {1} and so on between them, so that a key depends on no identifier."""
    if len(literals) == 1:
        return literals[0]
    first, *rest = (literal.replace("{", "{{").replace("}", "}}") for literal in literals)
    return first + "".join(f"{{{index}}}{literal}" for index, literal in enumerate(rest))


def join_messages(separator: str, texts: Iterable[str]) -> Message:
    """Return `separator.join(texts)` as a Message in which each text and the separator are translated."""
    items = list(texts)
    if len(items) < 2:
        return Message(items[0] if items else "")
    middle = len(items) // 2  # halving keeps the nesting depth logarithmic
    halves = (join_messages(separator, half) for half in (items[:middle], items[middle:]))
    return Message(build_template(("", separator, "")), *halves)


def serialize_message(text: str) -> dict[str, Any]:
    """Return the JSON form of `text`: its template and values, with nested messages in the same form."""
    message = Message(text)
    values = [serialize_message(value) if isinstance(value, Message) else value for value in message.values]
    return {"template": message.template, "values": values}


def deserialize_message(data: Mapping[str, Any]) -> Message:
    """Return the Message that `serialize_message` converted to `data`."""
    values = (value if isinstance(value, str) else deserialize_message(value) for value in data["values"])
    return Message(data["template"], *values)


def _format_value(field: Interpolation[Any]) -> str:
    value = convert(field.value, field.conversion)
    if field.format_spec == TRANSLATE_SPEC or (isinstance(value, Exception) and not field.format_spec):
        return Message(str(value))
    if not field.format_spec and isinstance(text := str(value), Message):
        return text
    return format(value, field.format_spec)
