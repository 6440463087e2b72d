"""Extraction of the catalogue keys from the syntax trees of the source."""

import ast
import re
from pathlib import Path

from calibration.message import build_template
from ui.core.language.catalogue import CatalogueKey

ROOT = Path(__file__).parents[2]
# A capitalised word, or two words with one in lower case. A value counts as a word.
PROSE = re.compile(r"^[A-Z][a-z]+$|(?<![\w/.\-])[A-Za-z]?[a-z]{2,}[,:]? \S|\S (?:[a-z]{2,})(?![\w/(=\-])")
NOT_PROSE = re.compile(
    r"\\[a-zA-Z.]|\(\?|^(SELECT|PRAGMA|CREATE|INSERT|UPDATE|DELETE|ALTER|DROP|SET|WITH) |^#|[\u4e00-\u9fff]$"
)
INTERNAL_CALLS = re.compile(
    r"(re|log|logging)\.\w+|cast|(Attribute|Type)Error|create_model|.*\.(encode|exec_driver_sql|execute)"
)


def list_source_files(*packages):
    return sorted(path for package in packages for path in (ROOT / package).rglob("*.py"))


def extract_keys(node, *, include_constants):
    """Yield the keys under `node`: t-strings, and the literal arguments of translate, Message and join_messages.

    With `include_constants`, also every literal that is prose, and the values of each StrEnum.
    """
    children = list_visible_children(node)
    match node:
        case ast.TemplateStr():
            yield CatalogueKey(get_template(node))
            children = [part.value for part in node.values if isinstance(part, ast.Interpolation)]
        case ast.JoinedStr():
            children = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        case ast.Call(ast.Name("translate"), [ast.Constant(source), ast.Constant(disambiguation)]):
            yield CatalogueKey(source, disambiguation)
        case ast.Call(ast.Name("translate" | "Message"), [ast.Constant(source), *_]):
            yield CatalogueKey(source)
        case ast.Call(ast.Name("join_messages"), [ast.Constant(separator), *children]):
            yield CatalogueKey(build_template(("", separator, "")))
        case ast.Constant(str(text)) if include_constants and is_prose(text):
            yield CatalogueKey(text)
        case ast.ClassDef(bases=[ast.Name("StrEnum")]) if include_constants:
            for member in node.body:
                match member:
                    case ast.Assign(value=ast.Constant(str(value))):
                        yield CatalogueKey(value)
    for child in children:
        yield from extract_keys(child, include_constants=include_constants)


def get_template(node):
    """Return the positional template of an f-string or t-string node."""
    literals = [""]
    for part in node.values:
        if isinstance(part, ast.Constant):
            literals[-1] += part.value
        else:
            literals.append("")
    return build_template(tuple(literals))


def is_prose(template):
    text = re.sub(r"\{\w*\}", "0", template).strip()
    return bool(PROSE.search(text)) and not NOT_PROSE.search(text)


def list_visible_children(node):
    """Return the children of `node` that may contain text for users."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Attribute(ast.Constant(), "split") | ast.Assign([ast.Name("__all__")]):
            return []  # a docstring, or a list of identifiers
        case ast.Call(function) if INTERNAL_CALLS.fullmatch(ast.unparse(function)):
            return []
    annotations = (getattr(node, "annotation", None), getattr(node, "returns", None))
    return [child for child in ast.iter_child_nodes(node) if child not in annotations]
