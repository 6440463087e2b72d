"""Polar plots of direction-of-arrival estimates."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout, QWidget

from station.common.errors import StationError
from station.direction.batch import DirectionResult
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.plots.drawn.canvas import ChartPanel
from ui.plots.drawn.card import ChartCard
from ui.plots.drawn.polar import PolarChart

COLUMN_COUNT = 3


def format_recording_name(result: DirectionResult) -> str:
    first, last = result.files[0].name, result.files[-1].name
    return first if len(result.files) == 1 else f"{first} … {last}"


def format_azimuth(result: DirectionResult) -> str:
    if isinstance(result.outcome, StationError):
        return translate("Invalid recording")
    if result.outcome.azimuth_deg is None:
        return translate("No direction")
    return f"{result.outcome.azimuth_deg:.1f}°"


def format_result_detail(result: DirectionResult) -> str:
    if isinstance(result.outcome, StationError):
        return translate(str(result.outcome))
    if result.outcome.reason:
        return translate(result.outcome.reason)
    return translate("Confidence {value:.2f}").format(value=result.outcome.confidence)


def create_polar_panel(result: DirectionResult) -> ChartPanel:
    title, estimate = f"{format_azimuth(result)} · {format_recording_name(result)}", result.outcome
    if isinstance(estimate, StationError) or not estimate.strength.any():
        return ChartPanel(title, hint=format_result_detail(result))
    return ChartPanel(
        title,
        PolarChart(curve=estimate.strength.tolist(), selected_deg=estimate.azimuth_deg),
        unit=format_result_detail(result),
    )


def create_polar_grid(results: Sequence[DirectionResult]) -> QWidget:
    widget = QWidget()
    grid = QGridLayout(widget)
    for index, result in enumerate(results):
        card = ChartCard()
        card.show_content(create_polar_panel(result))
        card.setFixedSize(px(720), px(420))
        grid.addWidget(card, *divmod(index, COLUMN_COUNT))
    return widget
