import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from station.analysis.result import Curve
from station.common.errors import StationError
from ui.core import theme
from ui.plots.axes import FrequencyAxis
from ui.shell.plot_export import save_curves_picture

HZ = np.geomspace(100, 8000, 225)
CURVES = {"response": Curve(HZ, np.full(HZ.size, 85.0), "dB SPL")}


def test_the_curve_is_drawn(qapp, tmp_path):
    save_curves_picture(CURVES, tmp_path / "曲线.PNG", "<b>title")
    image = QImage(str(tmp_path / "曲线.PNG"))
    column = [image.pixelColor(image.width() // 4, y) for y in range(100, image.height() // 2)]
    assert QColor(theme.ACCENT) in column


@pytest.mark.parametrize("name", ["curves.txt", "curves", "missing/curves.png"])
def test_invalid_path_is_reported(qapp, tmp_path, name):
    with pytest.raises(StationError, match="curves"):
        save_curves_picture(CURVES, tmp_path / name, "")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_export_needs_no_display(tmp_path):
    code = (
        "import pathlib, sys, ui.core.application, ui.shell.plot_export\n"
        "assert not ui.core.application.has_screen() and 'PySide6' not in sys.modules\n"
        "ui.shell.plot_export.save_curves_picture({}, pathlib.Path(sys.argv[1]), '')"
    )
    headless_environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    subprocess.run([sys.executable, "-c", code, tmp_path / "curves.jpg"], env=headless_environment, check=True)
    assert (tmp_path / "curves.jpg").read_bytes().startswith(b"\xff\xd8")


@pytest.mark.parametrize(
    ("width_px", "expected_labels"), [(150, ["100 Hz", "1k", "10k"]), (500, ["20 Hz", "50", "100", "200", "500", "1k"])]
)
def test_frequency_label_density_follows_axis_width(qapp, width_px, expected_labels):
    axis = FrequencyAxis()
    [(_, positions)] = axis.tickValues(np.log10(20), np.log10(20_000), width_px)
    assert axis.tickStrings(positions, 1, 1)[:6] == expected_labels
