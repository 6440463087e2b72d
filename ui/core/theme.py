"""Colours, sizes and the style sheet. A widget selects its style by its `role` property, and sets none itself."""

import re
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import QDir
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

RESOURCE_DIRECTORY = Path(__file__).parent

BACKGROUND = "#0e1217"
PANEL = "#171d25"
RAISED = "#232c38"
LINE = "#303b4a"
TEXT = "#e9eef5"
MUTED = "#97a5b7"
FAINT = "#5e6c7e"
ACCENT = "#62b4ff"

# Bright enough for text and lines on a panel.
GOOD = "#45d08a"
BAD = "#ff6b72"
WARNING = "#f7bb3f"
FAULT = "#c79bff"
SERIES = (ACCENT, WARNING, FAULT, "#4fd6d0", "#ff8fb8", TEXT)

DESIGN_WIDTH, DESIGN_HEIGHT = 1536, 864  # the largest screen that is drawn at a scale of 1
# Without these, a non-Chinese system may fall back to a Japanese font, whose glyphs differ.
CHINESE_FAMILIES = ["Microsoft YaHei UI", "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Sans SC"]
FONT_FAMILIES = ["Segoe UI", "Inter", "Noto Sans", "Helvetica Neue", *CHINESE_FAMILIES]


@cache
def _get_scale_factor() -> float:
    """Return the scale factor that keeps text legible from a metre away on a large screen that is not scaled."""
    size = QGuiApplication.primaryScreen().size()
    return max(1.0, min(size.width() / DESIGN_WIDTH, size.height() / DESIGN_HEIGHT))


def px(length: float) -> int:
    """Scale `length`, in design pixels for a small screen, to the current screen."""
    return round(length * _get_scale_factor())


def make_font(pixels: float, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """Return the theme's font. `pixels` is already scaled by `px`."""
    font = QFont(FONT_FAMILIES)
    font.setPixelSize(max(1, round(pixels)))
    font.setWeight(weight)
    return font


def apply_opacity(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def set_role(widget: QWidget, role: str) -> None:
    """Apply the style that theme.qss defines for `role`."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def apply_theme(app: QApplication) -> None:
    app.setStyle("Fusion")
    app.setFont(make_font(px(14)))
    palette = QPalette(QColor(RAISED), QColor(BACKGROUND))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(ACCENT))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor(BACKGROUND))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(FAINT))
    app.setPalette(palette)
    QDir.addSearchPath("icons", str(RESOURCE_DIRECTORY / "icons"))
    colours = {name: value for name, value in globals().items() if name.isupper()}
    style_sheet = Template((RESOURCE_DIRECTORY / "theme.qss").read_text("utf-8")).substitute(colours)
    app.setStyleSheet(re.sub(r"(\d+)px", lambda length: f"{px(int(length[1]))}px", style_sheet))
