"""Detection of untranslated text in a Chinese window."""

import ast
import re
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView, QWidget

from scripts.translations.extraction import extract_keys, list_source_files
from ui.core.language.catalogue import get_catalogue_path, read_catalogue

PROPERTIES = ("text", "title", "placeholderText", "toolTip", "accessibleName", "accessibleDescription", "suffix")
NOT_PROSE = r"<[^>]*>|[!-~]*[/\\][!-~]*|[ -~]* \[[A-Z][\w ]*\]"  # markup, paths, and sound cards' names
WORD = re.compile(r"[A-Za-z][a-z]{2,}")


@cache
def _get_retained_words():
    """Return the English words that the translations retain, such as Ctrl, Qts and csv."""
    catalogue, trees = (
        read_catalogue(get_catalogue_path("zh_CN")),
        (ast.parse(p.read_bytes()) for p in list_source_files("ui")),
    )
    translations = (catalogue.get(key, "") for tree in trees for key in extract_keys(tree, include_constants=False))
    return set(WORD.findall(re.sub(r"\{.*?\}", "", " ".join(translations)))) | {
        "Alt",
        "Qms",
        "Qes",
        "Qts",
        "Mms",
        "Cms",
        "Rms",
    }


def find_english_texts(texts, user_texts=()):
    """Return the texts that have English words outside `user_texts`, such as names and paths."""
    ignored = re.compile("|".join([*map(re.escape, sorted(user_texts, key=len, reverse=True)), NOT_PROSE]))
    return {text for text in texts if set(WORD.findall(ignored.sub("", text))) - _get_retained_words()}


def iterate_window_texts(window):
    widgets = [window, *(widget for widget in window.findChildren(QWidget) if not widget.isHidden())]
    for widget in [*widgets, *(action for owner in widgets for action in owner.actions())]:
        yield from (text for name in PROPERTIES if isinstance(text := widget.property(name), str))
        if isinstance(widget, QComboBox | QAbstractItemView) and (model := widget.model()):
            yield from _list_model_texts(widget, model)


def _list_model_texts(widget, model):
    if isinstance(widget, QHeaderView):
        texts = [model.headerData(section, widget.orientation()) for section in range(min(widget.count(), 30))]
    else:
        cells = (model.index(row, column) for row in range(30) for column in range(10))
        texts = [cell.data(Qt.ItemDataRole.DisplayRole) for cell in cells if cell.isValid()]
    return [text for text in texts if isinstance(text, str)]
