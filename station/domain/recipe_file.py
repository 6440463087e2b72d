"""Recipes as TOML files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import recipes
from station.common import toml_file
from station.domain.recipe import Recipe
from station.domain.step_tables import update_recipe_text

FILE_KIND = "recipe"


def find_shipped_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(recipes.__file__).parent.glob("*.toml"))}


def read_recipe(path: Path) -> Recipe:
    return toml_file.read_model(Recipe, path, FILE_KIND)


def read_recipe_text(path: Path) -> str:
    return toml_file.read_text(path, FILE_KIND)


def parse_recipe(text: str, source: str) -> Recipe:
    return validate_recipe(toml_file.parse_toml(text, source, FILE_KIND), source)


def validate_recipe(values: Mapping[str, Any], source: str) -> Recipe:
    return toml_file.validate_model(Recipe, values, source, FILE_KIND)


def dump_recipe(recipe: Recipe) -> dict[str, Any]:
    """Return the recipe as a dictionary of TOML-compatible values."""
    return recipe.model_dump(mode="json", exclude_none=True)


def format_recipe(recipe: Recipe, template: str = "") -> str:
    """Return the recipe as TOML, preserving the comments and layout of `template`.

    Default values are written too, as a later release may change them.
    """
    return update_recipe_text(template, dump_recipe(recipe))
