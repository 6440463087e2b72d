"""pyqtgraph axes with round tick values and non-overlapping labels."""

import math
from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from ui.core import theme
from ui.plots.drawn.scales import (
    format_compact_number,
    format_exact_frequency,
    format_frequency,
    list_frequency_ticks,
    round_up_step,
)

Ticks = list[tuple[float, list[float]]]

# The multiples of each decade that are labelled, from densest to sparsest.
_TICK_MULTIPLES = ((1, 2, 3, 4, 5, 6, 8), (1, 2, 5), (1, 3), (1,))
_LABEL_WIDTH = 38
_LABEL_HEIGHT = 26


class LinearAxis(pg.AxisItem):  # type: ignore[misc]
    """A themed linear axis, with grid lines at steps of 1, 2 or 5 times a power of ten."""

    def __init__(self, side: str) -> None:
        super().__init__(side, pen=pg.mkPen(None), textPen=theme.MUTED, tickPen=theme.LINE)
        self.setStyle(tickFont=theme.make_font(theme.px(12)), tickLength=0, tickTextOffset=theme.px(5), tickAlpha=255)
        self.setGrid(170)
        if side == "left":
            self.setWidth(theme.px(34))
        else:
            self.setHeight(theme.px(24))

    def boundingRect(self) -> QRectF:
        """Return bounds that include the labels at both ends, which pyqtgraph would otherwise omit."""
        margin = theme.px(30)
        bounds: QRectF = super().boundingRect()
        return bounds.adjusted(-margin, -margin, margin, margin)

    def format_value(self, position: float) -> str:
        """Return the value at `position` for the cursor readout."""
        return f"{position:.4g}"

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [format_compact_number(round(value, 9), 6) for value in values]

    def tickSpacing(self, minimum: float, maximum: float, pixels: float) -> list[tuple[float, float]]:
        min_spacing = theme.px(_LABEL_HEIGHT if self.orientation == "left" else 2 * _LABEL_WIDTH)
        min_step = abs(maximum - minimum) * min_spacing / max(pixels, 1)
        return [(round_up_step(min_step), 0)] if min_step else []


class FrequencyAxis(LinearAxis):
    """The bottom axis of a plot whose x is log10(frequency in Hz)."""

    def __init__(self) -> None:
        super().__init__("bottom")

    def tickValues(self, minimum: float, maximum: float, pixels: float) -> Ticks:
        pixels_per_decade = pixels / max(maximum - minimum, 1e-9)
        for multiples in _TICK_MULTIPLES:
            min_gap_decades = min(math.log10(b / a) for a, b in zip(multiples, (*multiples[1:], 10), strict=True))
            if min_gap_decades * pixels_per_decade >= theme.px(_LABEL_WIDTH):
                break
        return [(1.0, list_frequency_ticks(minimum, maximum, multiples))]

    def format_value(self, position: float) -> str:
        return format_exact_frequency(10**position)

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [format_frequency(10**value) + ("" if index else " Hz") for index, value in enumerate(values)]


class FixedTickAxis(LinearAxis):
    """An axis whose ticks are the subset of `positions` that fits without overlap."""

    def __init__(
        self,
        side: str,
        positions: Sequence[float],
        format_tick: Callable[[float], str],
        format_readout: Callable[[float], str] | None = None,
    ) -> None:
        super().__init__(side)
        self._positions, self._format_tick, self._format_readout = positions, format_tick, format_readout or format_tick
        if side == "left":
            self.setWidth(theme.px(44))

    def tickValues(self, minimum: float, maximum: float, pixels: float) -> Ticks:
        min_spacing = theme.px(20 if self.orientation == "left" else 44) * (maximum - minimum) / max(pixels, 1)
        ticks: list[float] = []
        for position in self._positions:
            if minimum <= position <= maximum and (not ticks or position - ticks[-1] >= min_spacing):
                ticks.append(position)
        return [(1.0, ticks)]

    def format_value(self, position: float) -> str:
        return self._format_readout(position)

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [self._format_tick(value) for value in values]
