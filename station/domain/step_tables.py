"""The [[steps]] tables of a recipe file, rewritten so that each step keeps its comments when it moves.

tomlkit attaches a comment above a header to the preceding table, so each step is edited as a document of its own.
"""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from station.common.toml_file import update_table

STEP_HEADER = "[[steps]]\n"
STEP_SECTIONS = ("sweep", "tone", "checks")  # at the top level in a one-step recipe
_HEADER_PATTERN = re.compile(r"""(?m)^((?:[ \t]*#.*\n)*+)([ \t]*\[\[?[ \t]*["']?[A-Za-z_].*\n)""")

type Table = Mapping[str, Any]


@dataclass(frozen=True)
class _Section:
    comments: str  # the comment lines directly above the header
    header: str  # empty for the keys above the first header
    body: str

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(re.findall(r"\w+", self.header.partition("]")[0]))

    def __str__(self) -> str:
        return self.comments + self.header + self.body


def match_steps(old_steps: Sequence[Table], new_steps: Sequence[Table]) -> list[int | None]:
    """Return each new step's index in `old_steps`, or None for an added step.

    Steps match by name, or else by stimulus, or else by position. An only step's name is generated, so it ranks lower.
    """

    def has_same_name(old: int, new: int) -> bool:
        return old_steps[old].get("name") == new_steps[new].get("name")

    def has_same_stimulus(old: int, new: int) -> bool:
        kind = "tone" if "tone" in old_steps[old] else "sweep"
        return kind in new_steps[new] and old_steps[old].get(kind, {}).items() <= new_steps[new][kind].items()

    def has_same_position(old: int, new: int) -> bool:
        return old == new and ("tone" in old_steps[old]) == ("tone" in new_steps[new])

    criteria: list[Callable[[int, int], bool]] = [has_same_name, has_same_stimulus]
    matches: list[int | None] = [None] * len(new_steps)
    for is_match in [*(criteria if len(new_steps) > 1 else criteria[::-1]), has_same_position]:
        for new in range(len(new_steps)):
            if matches[new] is None:
                unmatched = (old for old in range(len(old_steps)) if old not in matches)
                matches[new] = next((old for old in unmatched if is_match(old, new)), None)
    return matches


def update_recipe_text(template: str, values: Table) -> str:
    """Return `template` changed to equal the recipe `values`, with its comments and layout."""
    if "steps" not in values and "steps" not in tomllib.loads(template):
        return _update_text(template, values)
    sections, step_texts, next_path = _extract_steps(_split_sections(template))
    if "steps" in values and not step_texts:
        sections, step_texts = _move_into_step(sections)
    old_steps = [tomllib.loads(text)["steps"][0] for text in step_texts]
    new_steps = values.get("steps", [values])
    templates = [STEP_HEADER if index is None else step_texts[index] for index in match_steps(old_steps, new_steps)]
    if "steps" not in values:
        return _join_texts(_update_sections(_move_to_top_level(sections, templates[0]), values))
    sections = _update_sections(sections, {key: value for key, value in values.items() if key != "steps"})
    index = next((index for index, section in enumerate(sections) if section.path == next_path), len(sections))
    steps = list(map(_update_step, templates, new_steps, strict=True))
    return _join_texts([*sections[:index], *steps, *sections[index:]])


def _update_text(text: str, values: Table) -> str:
    import tomlkit  # the standard library only reads TOML

    document = tomlkit.parse(text)
    update_table(document, {key: value for key, value in values.items() if value != {}})
    return tomlkit.dumps(document)


def _update_sections(sections: list[_Section], values: Table) -> list[_Section]:
    """Return `sections` changed to equal `values`. A comment above a header stays with that header."""
    comments_by_path = {section.path: section.comments for section in sections}
    text = _update_text(_join_texts([replace(section, comments="") for section in sections]), values)
    return [
        replace(section, comments=section.comments + comments_by_path.pop(section.path, ""))
        for section in _split_sections(text)
    ]


def _update_step(text: str, values: Table) -> str:
    _, step, *nested = _split_sections(text)
    keys, *sections = _update_sections([_Section("", "", step.body), *map(_remove_step_prefix, nested)], values)
    return _join_texts([replace(step, body=keys.body), *map(_add_step_prefix, sections)])


def _add_step_prefix(section: _Section) -> _Section:
    return replace(section, header=re.sub(r"\[+", r"\g<0>steps.", section.header, count=1))


def _remove_step_prefix(section: _Section) -> _Section:
    return replace(section, header=re.sub(r"(\[+)[^.]*\.", r"\1", section.header, count=1))


def _split_sections(text: str) -> list[_Section]:
    text = text.rstrip() + "\n"
    sections, current, body_start = [], _Section("", "", ""), 0
    for match in _HEADER_PATTERN.finditer(text):
        with suppress(tomllib.TOMLDecodeError):  # the match lies inside a multi-line string
            tomllib.loads(body := text[body_start : match.start()])
            sections.append(replace(current, body=body))
            current, body_start = _Section(match[1], match[2], ""), match.end()
    return [*sections, replace(current, body=text[body_start:])]


def _extract_steps(sections: list[_Section]) -> tuple[list[_Section], list[str], tuple[str, ...] | None]:
    """Return the sections outside the steps, each step's text, and the path of the section after the first step."""
    other_sections, step_texts, next_path = [], [], None
    for section in sections:
        if section.path == ("steps",):
            step_texts.append(str(section))
        elif section.path[:1] == ("steps",):
            step_texts[-1] += str(section)
        else:
            other_sections.append(section)
            next_path = next_path or (section.path if step_texts else None)
    return other_sections, step_texts, next_path


def _move_into_step(sections: list[_Section]) -> tuple[list[_Section], list[str]]:
    """Return the sections of a one-step recipe that stay at the top level, and the text of its step."""
    import tomlkit

    top_level, step = tomlkit.parse(sections[0].body), tomlkit.document()
    for key, item in top_level.body:
        if key and key.key in STEP_SECTIONS:
            step.append(key, item)
    moved = [section for section in sections[1:] if section.path[0] in STEP_SECTIONS]
    text = _join_texts([f'{STEP_HEADER}name = ""\n{tomlkit.dumps(step)}', *map(_add_step_prefix, moved)])
    return [section for section in sections if section not in moved], [text]


def _move_to_top_level(sections: list[_Section], step_text: str) -> list[_Section]:
    import tomlkit

    _, step, *nested = _split_sections(step_text)
    step_keys = tomlkit.parse(step.body)
    for key in set(step_keys) - set(STEP_SECTIONS):
        del step_keys[key]
    moved = [_remove_step_prefix(section) for section in nested if section.path[1] in STEP_SECTIONS]
    top_level = _join_texts([sections[0], step.comments + tomlkit.dumps(step_keys)])
    return [_Section("", "", top_level), *moved, *sections[1:]]


def _join_texts(parts: Sequence[_Section | str]) -> str:
    return "\n\n".join(text for part in parts if (text := str(part).strip("\n"))) + "\n"
