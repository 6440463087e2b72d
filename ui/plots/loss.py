"""The training loss curve of each network."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor

from station.common.background_job import ProgressEvent
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.axes import FixedTickAxis, LinearAxis
from ui.plots.drawn.scales import list_log_ticks
from ui.plots.frame import PlotFrame

MAX_CURVES, MAX_POINTS = 12, 150  # limits the redraw time
MIN_LOSS = 1e-9
LOSS_TICKS = list_log_ticks(-9, 4, (1, 2, 5))


class LossPlot(PlotFrame):
    def __init__(self) -> None:
        super().__init__(
            translate("Loss"),
            LinearAxis("bottom"),
            FixedTickAxis("left", LOSS_TICKS, lambda position: f"{10**position:.3g}"),
        )
        self.log_losses: dict[int, list[float]] = {}  # log10 of the loss, by network index

    def clear_losses(self, text: str) -> None:
        self.log_losses = {}
        self.show_hint(text)

    def add_events(self, events: Sequence[ProgressEvent]) -> None:
        for event in events:
            if event.loss is not None and math.isfinite(event.loss):
                self.log_losses.setdefault(event.done, []).append(math.log10(max(event.loss, MIN_LOSS)))
        if self.log_losses:
            self._draw_curves([np.array(values) for values in list(self.log_losses.values())[-MAX_CURVES:]])

    def _draw_curves(self, runs: list[np.ndarray]) -> None:
        latest_colour, earlier_colour = QColor(theme.ACCENT), QColor(theme.FAINT)
        self.view.clear()
        for run in runs:
            steps = np.unique(np.linspace(0, run.size - 1, MAX_POINTS).round().astype(int))
            style = (latest_colour, 2) if run is runs[-1] else (earlier_colour, 1)
            self.add_line(steps + 1.0, run[steps], *style)
        all_values = np.concatenate(runs)
        max_steps = max(10, *(run.size for run in runs))
        self.set_full_range((0, max_steps), (all_values.min() - 0.1, all_values.max() + 0.1))
        legend_entries = [(translate("Network {number}").format(number=max(self.log_losses) + 1), latest_colour)]
        self.show_plot(
            translate("per iteration"),
            legend_entries + [(translate("Previous networks"), earlier_colour)] * (len(runs) > 1),
        )
