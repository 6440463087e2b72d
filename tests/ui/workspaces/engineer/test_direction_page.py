import pytest

from tests.station.direction.sound_fields import (
    NONUNIFORM_ARRAY,
    generate_plane_wave,
    generate_white_noise,
    write_array_file,
    write_recording,
)
from ui.workspaces.engineer.direction_page import ARRAY_SETTING, MODEL_SETTING, DirectionPage
from ui.workspaces.engineer.view_model import EngineerViewModel


@pytest.fixture
def page(open_window, qtbot):
    window = open_window("phone")
    page = DirectionPage(EngineerViewModel(window, window.context))
    qtbot.addWidget(page)
    page.show()
    return page


def test_each_recording_shows_its_azimuth_or_error(page, qtbot, tmp_path):
    assert not page.open_button.isEnabled()
    page.set_path_setting(ARRAY_SETTING, [str(write_array_file(tmp_path))])
    signals = {
        "a": generate_plane_wave(generate_white_noise(4000), NONUNIFORM_ARRAY, 64),
        "b": generate_white_noise(4, 4000),
        "c": generate_white_noise(3, 4000),
    }
    page.open_recordings([str(write_recording(tmp_path / f"{name}.wav", signal)) for name, signal in signals.items()])
    qtbot.waitUntil(lambda: len(page.results) == 3, timeout=40_000)
    assert [row.note for row in page.result_list.rows] == ["64.0°", "No direction", "Invalid recording"]
    assert page.chart.drawing.drawing.selected_deg == pytest.approx(64, abs=0.1)
    page.result_list.row_selected.emit(2)
    assert "Wrong channel count" in page.chart.drawing.hint

    page.set_path_setting(MODEL_SETTING, [str(tmp_path / "a.wav")])
    qtbot.waitUntil(lambda: "not a direction model" in page.error_label.text(), timeout=40_000)
    assert not page.result_list.rows


def test_training_error_from_subprocess_is_displayed(page, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("station.common.background_job.NICENESS", 0)
    page.set_path_setting(ARRAY_SETTING, [str(write_array_file(tmp_path, (0, 0.1)))])
    page.train_model(None, [str(tmp_path / "m.h5")])
    qtbot.waitUntil(lambda: "4 to 12 microphones" in page.error_label.text(), timeout=90_000)
    assert page.simulate_button.isEnabled()
