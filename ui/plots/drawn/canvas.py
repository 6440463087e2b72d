"""The drawing surface for charts: a QPainter with a scale factor and screen or print colours."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF, QTextOption

from ui.core import theme
from ui.plots.drawn.scales import Scale

Align = Qt.AlignmentFlag
LEFT, CENTRE, RIGHT = Align.AlignLeft, Align.AlignHCenter, Align.AlignRight
Point = tuple[float, float]
LegendEntry = tuple[str, str]  # (name, colour)

PRINT_COLOURS = {
    theme.BACKGROUND: "#ffffff",
    theme.PANEL: "#ffffff",
    theme.RAISED: "#f0f3f7",
    theme.LINE: "#d5dbe3",
    theme.TEXT: "#141a22",
    theme.MUTED: "#556273",
    theme.FAINT: "#8894a3",
    theme.ACCENT: "#1668b8",
    theme.GOOD: "#17834b",
    theme.BAD: "#c62a35",
    theme.WARNING: "#b57500",
    theme.FAULT: "#7a42c4",
    theme.SERIES[3]: "#0e8c87",
    theme.SERIES[4]: "#cf4c85",
}


@dataclass(frozen=True)
class HitRegion:
    """A rectangle with a tooltip. Clicking it emits `target`, unless that is None."""

    rect: QRectF
    tooltip: str
    target: object = None


@dataclass
class Canvas:
    """Positions are in painter coordinates. Font sizes and line widths are in design pixels, multiplied by `scale`."""

    painter: QPainter
    scale: float
    colours: Mapping[str, str] = field(default_factory=dict)
    hit_regions: list[HitRegion] = field(default_factory=list)
    # A chart with axes calls this with its x and y scales, and draws the scales that it returns: zoomed, on a screen.
    zoom_scales: Callable[[Scale, Scale], tuple[Scale, Scale]] = lambda x_scale, y_scale: (x_scale, y_scale)
    plot_rect: QRectF = field(default_factory=QRectF)  # set by a chart with axes

    def __post_init__(self) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def to_pixels(self, length: float) -> float:
        return length * self.scale

    def resolve_colour(self, name: str, opacity: float = 1) -> QColor:
        return theme.apply_opacity(self.colours.get(name, name), opacity)

    def measure_width(self, text: str, size: float = 12, *, bold: bool = False) -> float:
        return self._set_font(size, bold).horizontalAdvance(text) + self.to_pixels(1)

    def measure_height(self, text: str, width: float, size: float = 12, *, bold: bool = False) -> float:
        """Return the height of `text` when wrapped to `width`."""
        self._set_font(size, bold)
        return self.painter.boundingRect(QRectF(0, 0, width, 1e6), text, _build_wrap_option(LEFT)).height()

    def draw_text(
        self,
        rect: QRectF,
        text: str,
        colour: str = theme.MUTED,
        alignment: Align = LEFT,
        size: float = 12,
        *,
        bold: bool = False,
    ) -> None:
        """Draw one line of text. It is elided in the middle, because names often differ only at their ends."""
        elided = self._set_font(size, bold).elidedText(
            text, Qt.TextElideMode.ElideMiddle, rect.width() + self.to_pixels(1)
        )
        self.painter.setPen(self.resolve_colour(colour))
        self.painter.drawText(
            rect, alignment | Align.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip, elided
        )

    def draw_text_at(self, x: float, y: float, text: str, colour: str = theme.MUTED, alignment: Align = CENTRE) -> None:
        width = self.measure_width(text)
        left = x - {LEFT: 0, CENTRE: width / 2, RIGHT: width}[alignment]
        self.draw_text(QRectF(left, y - self.to_pixels(9), width, self.to_pixels(18)), text, colour, alignment)

    def draw_title(self, rect: QRectF, title: str) -> QRectF:
        """Draw `title` in the first line of `rect`, and return the remainder of that line."""
        title_rect = QRectF(rect.left(), rect.top(), rect.width(), self.to_pixels(22))
        self.draw_text(title_rect, title, theme.TEXT, size=14, bold=True)
        return title_rect.adjusted(self.measure_width(title, 14, bold=True) + self.to_pixels(8), 0, 0, 0)

    def draw_legend_entry(self, x: float, y: float, width: float, name: str, colour: str, opacity: float = 1) -> None:
        """Draw a colour swatch and `name`. `width` includes the swatch and the gap to the next entry."""
        self.fill_rect(QRectF(x, y + self.to_pixels(7), self.to_pixels(9), self.to_pixels(9)), colour, opacity)
        self.draw_text(QRectF(x + self.to_pixels(14), y, width - self.to_pixels(26), self.to_pixels(22)), name)

    def draw_wrapped_text(
        self, rect: QRectF, text: str, colour: str, size: float = 12, *, bold: bool = False, alignment: Align = LEFT
    ) -> None:
        self._set_font(size, bold)
        self.painter.setPen(self.resolve_colour(colour))
        self.painter.drawText(rect, text, _build_wrap_option(alignment))

    def draw_polyline(self, points: Iterable[Point], colour: str, width: float = 1, *, dashed: bool = False) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.painter.setPen(QPen(self.resolve_colour(colour), self.to_pixels(width), style, Qt.PenCapStyle.RoundCap))
        vertices = [QPointF(*point) for point in points]
        if dashed:
            self.painter.drawPolyline(vertices)
        elif len(vertices) > 1:  # antialiasing one long path takes superlinear time in Qt
            self.painter.drawLines([end for pair in pairwise(vertices) for end in pair])

    def fill_polygon(self, points: Iterable[Point], colour: str, opacity: float = 1) -> None:
        self._set_fill(colour, opacity)
        self.painter.drawPolygon(QPolygonF([QPointF(*point) for point in points]))

    def fill_rect(self, rect: QRectF, colour: str, opacity: float = 1, radius: float = 2) -> None:
        self._set_fill(colour, opacity)
        self.painter.drawRoundedRect(rect, self.to_pixels(radius), self.to_pixels(radius))

    def draw_marker(self, x: float, y: float, colour: str, radius: float = 3, opacity: float = 1) -> None:
        self._set_fill(colour, opacity)
        self.painter.drawEllipse(QPointF(x, y), self.to_pixels(radius), self.to_pixels(radius))

    def add_hit_region(self, x: float, y: float, tooltip: str, target: object = None) -> None:
        half_size = self.to_pixels(9)
        self.hit_regions.append(
            HitRegion(QRectF(x - half_size, y - half_size, 2 * half_size, 2 * half_size), tooltip, target)
        )

    def _set_fill(self, colour: str, opacity: float) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self.resolve_colour(colour, opacity))

    def _set_font(self, size: float, bold: bool) -> QFontMetricsF:
        self.painter.setFont(_get_font(round(self.to_pixels(size)), bold))
        return QFontMetricsF(self.painter.font(), self.painter.device())


@cache
def _get_font(pixel_size: int, bold: bool) -> QFont:
    font = theme.make_font(pixel_size, QFont.Weight.Bold if bold else QFont.Weight.Normal)
    for feature in ("locl", "liga"):  # their glyphs map to no character, which breaks text search in a PDF
        font.setFeature(QFont.Tag(feature), 0)
    return font


def _build_wrap_option(alignment: Align) -> QTextOption:
    option = QTextOption(alignment)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)  # a long serial has no spaces
    return option


class Drawable(Protocol):
    def paint(self, canvas: Canvas, rect: QRectF) -> None: ...


@dataclass(frozen=True)
class ChartPanel:
    """A chart with a title and legend. If `drawing` is None, it shows `hint`, which explains how to obtain data."""

    title: str
    drawing: Drawable | None = None
    hint: str = ""
    unit: str = ""
    legend: Sequence[LegendEntry] = ()

    def paint(self, canvas: Canvas, rect: QRectF) -> None:
        title_rect = canvas.draw_title(rect, self.title)
        if self.drawing is None:
            canvas.draw_wrapped_text(
                rect.adjusted(canvas.to_pixels(12), canvas.to_pixels(22), -canvas.to_pixels(12), 0),
                self.hint,
                theme.MUTED,
                13,
                alignment=Align.AlignCenter,
            )
            return
        canvas.draw_text(title_rect, self.unit)
        bottom = self._paint_legend(
            canvas, rect, title_rect.left() + canvas.measure_width(self.unit) + canvas.to_pixels(12)
        )
        self.drawing.paint(canvas, QRectF(QPointF(rect.left(), bottom + canvas.to_pixels(4)), rect.bottomRight()))

    def _paint_legend(self, canvas: Canvas, rect: QRectF, title_right: float) -> float:
        """Draw the legend beside the title if it fits, otherwise below it. Return the y of its bottom edge."""
        widths = [
            min(canvas.measure_width(name), canvas.to_pixels(160)) + canvas.to_pixels(26) for name, _ in self.legend
        ]
        x, y = rect.right() - sum(widths) + canvas.to_pixels(12), rect.top()
        if self.legend and x < title_right:
            x, y = rect.left(), y + canvas.to_pixels(20)
        for (name, colour), width in zip(self.legend, widths, strict=True):
            if x + width > rect.right() + canvas.to_pixels(13):
                x, y = rect.left(), y + canvas.to_pixels(18)
            canvas.draw_legend_entry(x, y, width, name, colour)
            x += width
        return y + canvas.to_pixels(22)
