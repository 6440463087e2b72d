"""The spectrogram of an ambient noise event."""

import numpy as np
from PySide6.QtCore import QRectF

from station.sound_classification.noise.spectrogram import NoiseSpectrogram
from ui.core.language.messages import translate
from ui.plots.axes import FixedTickAxis, LinearAxis
from ui.plots.drawn.scales import format_frequency
from ui.plots.spectrogram import SPAN_DB, HeatmapPlot


class NoisePlot(HeatmapPlot):
    def __init__(self) -> None:
        left_axis = FixedTickAxis("left", list(range(0, 8001, 1000)), format_frequency)
        super().__init__(translate("Ambient noise"), LinearAxis("bottom"), left_axis)

    def show_spectrogram(self, spectrogram: NoiseSpectrogram) -> None:
        max_db = max(float(spectrogram.db.max()), float(np.median(spectrogram.db)) + SPAN_DB - 10)
        self.show_levels(spectrogram.db, max_db - SPAN_DB, QRectF(0, 0, spectrogram.duration_s, spectrogram.max_hz))
        self.show_plot(translate("frequency (Hz) against time (s)"))
