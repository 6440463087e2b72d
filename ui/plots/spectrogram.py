"""Spectrogram plots."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from station.training.playback import Spectrogram
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.axes import FixedTickAxis, FrequencyAxis, LinearAxis
from ui.plots.drawn.scales import format_exact_frequency, format_frequency, list_log_ticks
from ui.plots.frame import PlotFrame

SPAN_DB = 50  # fixed range above the noise floor, so that a good unit looks dark
COLOURS = (theme.BACKGROUND, "#1d3557", "#7a4fb5", theme.BAD, theme.WARNING, "#fffbe6")


class HeatmapPlot(PlotFrame):
    def __init__(self, title: str, bottom_axis: LinearAxis, left_axis: LinearAxis) -> None:
        left_axis.setWidth(theme.px(34))
        super().__init__(title, bottom_axis, left_axis)
        self.image = pg.ImageItem(axisOrder="col-major")
        self.image.setLookupTable(pg.ColorMap(None, [QColor(colour) for colour in COLOURS]).getLookupTable(nPts=256))
        self.view.addItem(self.image)

    def show_levels(self, db: NDArray[np.floating], floor_db: float, rect: QRectF) -> None:
        """Draw `db`, as (x, y), over `rect` in axis coordinates. The colours span SPAN_DB above `floor_db`."""
        self.image.setImage(db, levels=(floor_db, floor_db + SPAN_DB))
        self.image.setRect(rect)
        self.set_full_range((rect.left(), rect.right()), (rect.top(), rect.bottom()))

    def describe_point(self, x: float, y: float) -> list[str]:
        lines = super().describe_point(x, y)
        pixel = self.view.mapFromViewToItem(self.image, QPointF(x, y))
        if (db := self.image.image) is not None and 0 <= pixel.x() < db.shape[0] and 0 <= pixel.y() < db.shape[1]:
            lines.append(f"{db[int(pixel.x()), int(pixel.y())]:.1f} dB")
        return lines


class SpectrogramPlot(HeatmapPlot):
    """The residual's spectrogram, on the same frequency axis as the curves."""

    def __init__(self) -> None:
        left_axis = FixedTickAxis(
            "left",
            list_log_ticks(0, 6, (1, 2, 5)),
            lambda position: format_frequency(10**position),
            lambda position: format_exact_frequency(10**position),
        )
        super().__init__(translate("Residual spectrogram"), FrequencyAxis(), left_axis)

    def show_spectrogram(self, spectrogram: Spectrogram) -> None:
        floor_db = float(np.quantile(spectrogram.db, 0.7)) - 5  # not the median: the harmonics leave wide gaps
        (left, right), (bottom, top) = np.log10(spectrogram.sweep_hz), np.log10(spectrogram.spectrum_hz)
        self.navigator.set_content_key(spectrogram.sweep_hz)
        self.show_levels(spectrogram.db, floor_db, QRectF(left, bottom, right - left, top - bottom))
        legend_entries = [(f"+{SPAN_DB * step // (len(COLOURS) - 1)} dB", QColor(COLOURS[step])) for step in (2, 4)]
        self.show_plot(translate("Hz vs sweep frequency"), legend_entries)
