from datetime import datetime

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from station.analysis.result import Curve
from station.domain.verdict import Reason
from ui.core import theme
from ui.plots.curve_plot import CurvePlot
from ui.plots.drawn.card import ChartCard
from ui.plots.drawn.graph import CartesianChart, Marker, MarkerLayer
from ui.plots.drawn.scales import LinearScale, TimeScale

NO_BUTTON, LEFT_BUTTON = Qt.MouseButton.NoButton, Qt.MouseButton.LeftButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier
HZ = np.geomspace(100, 10_000, 50)


def send_mouse_event(widget, kind, position, buttons=NO_BUTTON):
    button = NO_BUTTON if kind == "MouseMove" else LEFT_BUTTON
    event = QMouseEvent(QMouseEvent.Type[kind], QPointF(position), QPointF(position), button, buttons, NO_MODIFIER)
    QApplication.sendEvent(widget, event)


def turn_wheel(widget, position, notch_count, modifier=NO_MODIFIER):
    position, angle = QPointF(position), QPoint(0, 120 * notch_count)
    event = QWheelEvent(position, position, QPoint(), angle, NO_BUTTON, modifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, event)


def show_widget(qtbot, widget):
    qtbot.addWidget(widget)
    widget.resize(900, 500)
    widget.show()
    widget.grab()
    return widget


@pytest.fixture
def plot(qtbot):
    plot = CurvePlot("Response")
    limit = Curve(np.array([500.0, 2000.0]), np.array([90.0, 90.0]), "dB SPL")
    plot.show_curves({"": Curve(HZ, 20 * np.log10(HZ), "dB SPL")}, limits=[limit])
    return show_widget(qtbot, plot)


def get_pixel(plot, hz, db):
    return plot.plot_widget.viewportTransform().map(plot.view.mapViewToScene(QPointF(np.log10(hz), db)))


def test_the_readout_gives_each_curve_and_limit_at_the_cursor(plot):
    send_mouse_event(plot.plot_widget.viewport(), "MouseMove", get_pixel(plot, 1000, 50))
    position, *values = plot.navigator.readout
    assert [float(part.split()[0]) for part in position.split(", ")] == pytest.approx([1000, 50], rel=0.01)
    assert values == ["Response: 60.0 dB", "Limit: 90.0 dB"]


def test_the_wheel_zooms_about_the_cursor_and_the_zoom_remains_for_the_next_unit(plot):
    full_range, pixel = plot.view.viewRange(), get_pixel(plot, 3000, 70)
    turn_wheel(plot.plot_widget.viewport(), pixel, 4)
    plot.grab()
    zoomed_range = plot.view.viewRange()
    assert np.diff(full_range) / np.diff(zoomed_range) == pytest.approx(1.4**4)
    assert (get_pixel(plot, 3000, 70) - pixel).manhattanLength() < 3
    plot.show_curves({"": Curve(HZ, 20 * np.log10(HZ) + 1, "dB SPL")})
    assert plot.view.viewRange() == zoomed_range
    assert plot.navigator.reset_button.isVisible()
    plot.navigator.reset_button.click()
    assert (plot.view.viewRange()[0], plot.navigator.reset_button.isVisible()) == (full_range[0], False)


def test_a_drawn_chart_zooms_and_pans_and_its_points_stay_clickable(qtbot):
    card, clicked = ChartCard(), []
    markers = [Marker(x, 5, f"unit {x}", x) for x in range(11)]
    card.show_content(CartesianChart(LinearScale(0, 10), LinearScale(0, 10), [MarkerLayer(markers, theme.GOOD)]))
    card.target_clicked.connect(clicked.append)
    centre = show_widget(qtbot, card).hit_regions[5].rect.center()
    turn_wheel(card, centre, 3, Qt.KeyboardModifier.ControlModifier)
    card.grab()
    assert card.navigator.view_range == (pytest.approx((5 - 5 / 1.4**3, 5 + 5 / 1.4**3)), (0, 10))

    send_mouse_event(card, "MouseButtonPress", card.hit_regions[6].rect.center(), LEFT_BUTTON)
    send_mouse_event(card, "MouseMove", centre, LEFT_BUTTON)
    card.grab()
    send_mouse_event(card, "MouseButtonRelease", centre)
    assert (clicked, card.navigator.readout) == ([], ["6, 5"])
    send_mouse_event(card, "MouseButtonPress", centre, LEFT_BUTTON)
    send_mouse_event(card, "MouseButtonRelease", centre)
    assert clicked == [6]

    turn_wheel(card, centre, -5)
    assert card.navigator.zoomed_range is None


@pytest.mark.parametrize(("title", "hz"), [("THD", HZ), ("Response", HZ[:40])])
def test_another_curve_or_stimulus_resets_the_zoom(plot, title, hz):
    turn_wheel(plot.plot_widget.viewport(), get_pixel(plot, 1000, 60), 4)
    plot.legend.title = title
    plot.show_curves({"": Curve(hz, 20 * np.log10(hz), "dB SPL")})
    assert plot.navigator.zoomed_range is None


def test_the_readout_of_a_band_curve_is_that_of_the_nearest_band(plot):
    plot.show_curves({"": Curve(np.array([100.0, 125, 160]), np.array([-80.0, -30, -80]), "dB")})
    assert plot.describe_point(np.log10(135), -50) == ["125 Hz, -50.0 dB", "Response: -30.0 dB"]


def test_the_readout_covers_neither_the_cursor_nor_the_reset_button_of_a_narrow_plot(plot):
    turn_wheel(plot.plot_widget.viewport(), get_pixel(plot, 1000, 60), 1)
    plot.resize(280, 250)
    plot.grab()
    button_rect, cursor = QRectF(plot.navigator.reset_button.geometry()), QPointF(get_pixel(plot, 900, 78))
    box = plot.navigator.compute_readout_rect(cursor, 170, 56)
    assert (box.contains(cursor), box.intersects(button_rect)) == (False, False)
    assert QRectF(plot.plot_widget.viewport().rect()).contains(button_rect)


def test_axes_have_labels_for_megohms_and_for_minutes(plot):
    assert plot.plot_widget.getAxis("left").tickStrings([-0.0, 0.1 + 0.2, 2000, 5e4, 2e6], 1, 1) == [
        "0",
        "0.3",
        "2000",
        "50k",
        "2M",
    ]
    start, stop = (datetime(2027, 1, 7, 0, minute).timestamp() for minute in (12, 27))
    assert [name for _, name in TimeScale(start, stop).list_ticks(4)] == ["00:15", "00:20", "00:25"]


def test_a_reason_beyond_the_end_of_the_curve_is_in_view(plot):
    plot.show_curves({"": Curve(HZ[:30], HZ[:30] * 0, "dB")}, reasons=[Reason("rub_buzz", "Buzz", 4000, 5000)])
    assert 10 ** plot.view.viewRange()[0][1] > 5000
