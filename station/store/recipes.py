"""Versioned storage of every recipe that a store has been used with."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from calibration.message import Message
from station.common.errors import StationError
from station.common.file_io import CorruptFileError, write_durably
from station.common.toml_file import MAX_FILE_BYTES
from station.common.versioned_files import VersionedFileRepository
from station.domain.recipe import Recipe
from station.domain.recipe_file import find_shipped_recipes, format_recipe, parse_recipe, read_recipe, read_recipe_text

if TYPE_CHECKING:
    from station.store.access_control import AccessControl
    from station.store.journal import Event

HEADER_TEMPLATE = (
    "# Buzzline recipe, format 1, crc32={:08x}. To change it, use the Recipe tab, or edit and save a copy.\n"
)
_HEADER_PATTERN = re.compile(r"\A# Buzzline recipe, format 1(?:, crc32=(\w*))?.*\n")  # the earliest have no checksum


class SupersededRecipeError(StationError):
    """The store has another current version of this recipe. Nothing was tested or changed."""


class RecipeRepository:
    """Works without the index, so a command that only needs a recipe starts quickly and does not modify the store."""

    def __init__(
        self,
        root: Path,
        access: AccessControl | None = None,
        get_last_saved_version: Callable[[str], int] = lambda _: 0,
        find_save_events: Callable[[str], list[Event]] = lambda _: [],
    ) -> None:
        """Without `access`, it is read-only. `get_last_saved_version` returns a name's last version in the journal."""
        self._access = access
        self._get_last_saved_version, self._find_save_events = get_last_saved_version, find_save_events
        self.files = VersionedFileRepository(root / "recipes", ".toml")

    def resolve_recipe(self, file_or_name: str) -> Recipe:
        """Load `file_or_name` as a TOML file, else as a stored recipe's latest version, else as a shipped recipe."""
        path = Path(file_or_name)
        return read_recipe(path) if path.is_file() else self.load_current_recipe(file_or_name)

    def load_current_recipe(self, name: str) -> Recipe:
        if versions := self.list_versions(name):
            return self.load_version(name, versions[-1])
        if shipped_path := find_shipped_recipes().get(name):
            return read_recipe(shipped_path)
        raise StationError(t"There is no recipe file or recipe named '{name}'. Known: {', '.join(self.list_names())}.")

    def list_names(self) -> list[str]:
        """Return the names that `resolve_recipe` accepts: stored recipes first, then shipped ones."""
        return list(dict.fromkeys([*self.list_stored_names(), *find_shipped_recipes()]))

    def list_selectable_names(self) -> list[str]:
        """Return the names that the window and integrations offer: only stored recipes if the station has roles."""
        return self.list_stored_names() if self._access and self._access.has_roles else self.list_names()

    def load_selectable(self, name: str) -> Recipe:
        """Return the current version of one of `list_selectable_names`."""
        if self._access and self._access.has_roles and not self.list_versions(name):
            raise StationError(
                t"The recipe '{name}' is not stored on this station. Select a stored one, or have an engineer save it."
            )
        return self.load_current_recipe(name)

    def list_stored_names(self) -> list[str]:
        names = []
        for paths in self.files.list_all_files():
            with suppress(StationError):  # `verify_store` reports a corrupt recipe; the others remain selectable
                names.append(read_recipe_version(paths[-1]).name)
        return sorted(names)

    def list_versions(self, name: str) -> list[int]:
        return self.files.list_versions(name)

    def load_version(self, name: str, version: int) -> Recipe:
        return read_recipe_version(self.files.get_path(name, version))

    def require_newest_file(self, name: str) -> None:
        """Raise CorruptFileError if the file of the last saved version is missing.

        Otherwise an older version, or the shipped recipe, would silently test with different limits.
        """
        if (last_version := self._get_last_saved_version(name)) > max(self.list_versions(name), default=0):
            raise CorruptFileError(
                t"{self.files.get_path(name, last_version)} is missing. Restore it from a backup, or save the recipe."
            )

    def require_current(self, recipe: Recipe, *, allow_edited_file: bool = False) -> None:
        """Raise SupersededRecipeError if the store has a current version of `recipe.name` that differs from `recipe`.

        `allow_edited_file` accepts content that the store has never had, unless that would replace a version that
        was saved explicitly, whose changes the file may lack.
        """
        self.require_newest_file(name := recipe.name)
        if (
            not (versions := self.list_versions(name))
            or self.load_version(name, current_version := versions[-1]) == recipe
        ):
            return
        if version := self.find_version(recipe):
            raise SupersededRecipeError(
                t"This is version {version} of the recipe '{name}', which version {current_version} has superseded. "
                t"Use the name '{name}' instead of a file, or restore this version with: "
                t'buzzline recipe restore "{name}" {version}'
            )
        if not allow_edited_file or self._was_saved_explicitly(name, current_version):
            raise SupersededRecipeError(
                t"This file differs from the current version {current_version} of the recipe '{name}'. "
                t"Use the name '{name}' instead of the file, or replace that version with: buzzline recipe save FILE"
            )

    def _was_saved_explicitly(self, name: str, version: int) -> bool:
        """Return whether `save_recipe` saved the version. Unlike `Store.register_recipe`, it logs `retired_judges`."""
        events = [event for event in self._find_save_events(name) if event.details.get("version") == version]
        return all("retired_judges" in event.details for event in events)

    def find_current_version(self, recipe: Recipe) -> int | None:
        """Return the latest version's number if that version equals `recipe`, else None."""
        with suppress(StationError):
            self.require_newest_file(recipe.name)
            if (versions := self.list_versions(recipe.name)) and self.load_version(recipe.name, versions[-1]) == recipe:
                return versions[-1]
        return None

    def find_version(self, recipe: Recipe) -> int | None:
        """Return the number of the last version that equals `recipe`, or None."""
        for version in reversed(self.list_versions(recipe.name)):
            with suppress(StationError):
                if self.load_version(recipe.name, version) == recipe:
                    return version
        return None

    def resolve_newest(self, recipe: Recipe) -> Recipe:
        """Return the current version of a stored or shipped `recipe`. Any other recipe is returned unchanged."""
        is_known = self.find_version(recipe) or _is_shipped(recipe)
        return self.load_current_recipe(recipe.name) if is_known else recipe

    def read_text(self, name: str, version: int | None = None) -> str:
        """Return a version's TOML text with comments.

        The default is the latest, else the shipped recipe, else empty.
        """
        version = version or max(self.list_versions(name), default=None)
        if version is None:
            return read_recipe_text(shipped_path) if (shipped_path := find_shipped_recipes().get(name)) else ""
        if version not in self.list_versions(name):
            raise StationError(t"The recipe '{name}' has no version {version}. 'buzzline recipe versions' shows them.")
        return _read_verified_text(self.files.get_path(name, version))

    def read_source_text(self, file_or_name: str) -> str:
        """Return the TOML text, with comments, of the recipe that `resolve_recipe` returns."""
        return read_recipe_text(path) if (path := Path(file_or_name)).is_file() else self.read_text(file_or_name)

    def add_recipe(self, recipe: Recipe, template: str | None = None, user_name: str | None = None) -> int:
        """Store `recipe` as a new version, and return its number.

        Comments are copied from the TOML text `template`, or by default from the latest version.
        """
        assert self._access is not None
        last_version = self._get_last_saved_version(recipe.name)
        if self.list_versions(recipe.name):
            self._access.require_authorization(user_name)
        else:
            self._access.require_engineer(
                Message(t"The recipe '{recipe.name}' is not stored on this station."), user_name
            )
        if template is None:
            try:
                parse_recipe(template := self.read_text(recipe.name), recipe.name)
            except StationError:
                template = ""  # a corrupt version is repaired by saving again
        # normalise newlines as reading does
        text = re.sub("\r\n?", "\n", format_recipe(recipe, _HEADER_PATTERN.sub("", template)))
        content = (HEADER_TEMPLATE.format(zlib.crc32(text.encode())) + text).encode()
        if len(content) > MAX_FILE_BYTES:
            raise StationError(t"The recipe '{recipe.name}' would be over 1 MB. Shorten its description or its limits.")
        return self.files.add_version(recipe.name, lambda path: write_durably(path, content), last_version)


def read_recipe_version(path: Path) -> Recipe:
    return parse_recipe(_read_verified_text(path), str(path))


def _read_verified_text(path: Path) -> str:
    """Return the text after the header line, and verify its checksum.

    A truncated file is often still a valid recipe, but without its limits.
    """
    full_text = read_recipe_text(path)
    header = _HEADER_PATTERN.match(full_text)
    text = full_text[header.end() :] if header else full_text
    if not text or "\0" in text or (header and header[1] not in (None, f"{zlib.crc32(text.encode()):08x}")):
        raise CorruptFileError(
            t"{path} is corrupt, or was edited in the store. Restore it from a backup, or check a copy of it and "
            t"pass that to 'buzzline recipe save'."
        )
    return text


def _is_shipped(recipe: Recipe) -> bool:
    shipped_path = find_shipped_recipes().get(recipe.name)
    return shipped_path is not None and read_recipe(shipped_path) == recipe
