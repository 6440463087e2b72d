"""A grid of all the curves of one take."""

from collections.abc import Mapping

from PySide6.QtWidgets import QGridLayout, QWidget

from station.analysis.result import Curve
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.plots.curve_plot import CurvePlot, get_curve_title
from ui.widgets.basic import GAP, ElidedText, make_column


class CurveGrid(QWidget):
    def __init__(self, curves: Mapping[str, Curve], title: str) -> None:
        super().__init__()
        groups = {
            get_curve_title("response"): ("response",),
            translate("Harmonics"): ("thd", "h2", "h3", "h4", "h5"),
            get_curve_title("rub_buzz"): ("rub_buzz",),
            translate("Residual"): ("residual_peak", "residual_rms"),
        }
        grid = QGridLayout()
        for index, (heading, names) in enumerate(groups.items()):
            plot = CurvePlot(heading)
            plot.show_curves({get_curve_title(name): curves[name] for name in names if name in curves})
            grid.addWidget(plot, *divmod(index, 2))
        self.setLayout(make_column(ElidedText(title, "title"), grid, grow=grid))
        self.setContentsMargins(px(GAP), px(GAP), px(GAP), px(GAP))
        self.setFixedSize(px(1400), px(860))
