from dataclasses import replace

import numpy as np
import pytest

from station.sequencer.sequencer import TestSequencer
from station.store.analysis_loader import load_analysis
from station.store.takes import TakeFilter
from station.training.playback import normalise_for_playback
from ui.workspaces.engineer.view_model import EngineerPage


@pytest.fixture
def window_store(trained_store, phone):
    with TestSequencer.open(trained_store, phone, "simulated") as sequencer:
        for serial in ("RUB-1", "RUB-2", "RUB-3"):
            sequencer.run(serial)
    return trained_store


@pytest.fixture
def page(engineer, press_keys, wait_until):
    """The review page, filtered to the three rejects."""
    page = engineer.review_page
    wait_until(lambda: page.current_take)
    press_keys("Ctrl+F", *"RUB-", "Return")
    wait_until(lambda: page.current_take and page.current_take.serial == "RUB-3")
    return page


def test_units_are_labelled_and_corrected_by_keyboard(engineer, page, press_keys, wait_until, window_store):
    def get_label_history(serial):
        events = window_store.list_label_history(window_store.takes.find_latest_take(TakeFilter(serial=serial)))
        return [(event.details["label"], event.details["defect"], event.user_name) for event in events]

    def press_and_wait_for_unit(key, serial):
        press_keys(key)
        wait_until(lambda: page.current_take and page.current_take.serial == serial)

    press_keys("Ctrl+N", *"QA", "Return")
    press_keys(*"GB12", "Return")  # an accidental barcode scan
    press_and_wait_for_unit("F1", "RUB-2")
    press_and_wait_for_unit("Ctrl+4", "RUB-1")
    press_and_wait_for_unit("Up", "RUB-2")
    press_and_wait_for_unit("Up", "RUB-3")
    press_and_wait_for_unit("F2", "RUB-2")
    press_keys("Del")
    wait_until(lambda: page.unit_view.history_labels[0].text().startswith("withdrawn · qa"))
    assert get_label_history("RUB-3") == [("good", None, "qa"), ("bad", None, "qa")]
    assert get_label_history("RUB-2") == [("bad", "buzz", "qa"), (None, None, "qa")]
    assert get_label_history("RUB-1") == []
    assert [row.note for row in page.queue_list.row_list.rows] == ["bad", "", ""]


def test_second_click_does_not_label_next_unit_before_it_is_displayed(page, wait_until, window_store):
    page.label_bar.good_button.click()
    page.label_bar.good_button.click()
    wait_until(lambda: page.current_take)
    assert [window_store.takes.find_latest_take(TakeFilter(serial=serial)).label for serial in ("RUB-3", "RUB-2")] == [
        "good",
        None,
    ]


def test_unit_is_plotted_and_played_at_level_relative_to_reference(page, press_keys, wait_until, monkeypatch):
    wait_until(lambda: page.unit_view.spectrogram and page.unit_view.plots["rub_buzz"].regions)
    assert not page.unit_view.plots["rub_buzz"].band.path().isEmpty()
    assert page.unit_view.spectrogram.image.image is not None
    classified_take = replace(page.current_take, decision=replace(page.current_take.decision, defect="air_leak"))
    page.unit_view.show_take(page.queue_list.current_entry, classified_take)
    assert "FAIL · defect type: Air leak" in page.unit_view.metadata_label.text()

    context, played = page.view_model.context, []
    context.settings.setValue("listening_output", '["Headphones", "Test"]')
    monkeypatch.setattr(
        context.player,
        "play_samples",
        lambda _, *sound, max_peak: played.append(np.abs(normalise_for_playback(*sound)).max()),
    )
    for count, key in enumerate(("F5", "F6", "F7", "F8"), 1):
        press_keys(key)
        wait_until(lambda count=count: len(played) == count)
    take, residual, good_take, good_residual = played
    assert take == pytest.approx(good_take, rel=0.4)
    assert residual > 5 * good_residual


def test_curves_of_current_take_are_exported(page, wait_until, monkeypatch, tmp_path):
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getSaveFileName", lambda *_: (str(tmp_path / "a.frd"), ""))
    wait_until(page.unit_view.export_button.isEnabled)
    page.unit_view.export_button.click()
    response = load_analysis(page.current_take.path).curves["response"]
    assert np.loadtxt(tmp_path / "a.frd")[:, 1] == pytest.approx(response.db, abs=0.01)


def test_page_is_built_on_first_use(engineer, press_keys, wait_until):
    assert engineer.findChildren(EngineerPage) == [engineer.review_page]
    press_keys("Alt+3")
    wait_until(lambda: len(engineer.findChildren(EngineerPage)) == 2)
    assert set(engineer.findChildren(EngineerPage)) == {engineer.review_page, engineer.train_page}
    assert engineer.train_page.isVisible()
    assert engineer.train_page.loss_plot.hint.text().startswith("Press Train")
