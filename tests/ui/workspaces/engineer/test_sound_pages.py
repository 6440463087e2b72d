import numpy as np
import pytest
from PySide6.QtCore import Qt

from station.sound_classification.noise.labels import read_noise_labels, read_noise_signal
from tests.station.sound_classification.clips import KINDS, write_clips
from tests.station.sound_classification.noisy_takes import store_noisy_takes


@pytest.fixture
def in_process_jobs(monkeypatch):
    def run_in_process(job, on_events, cancelled):
        return job(lambda *_: None)

    monkeypatch.setattr("ui.components.job_progress.run_in_subprocess", run_in_process)


def test_clip_directory_is_evaluated_and_trained_model_classifies_clips(
    engineer, press_keys, wait_until, qtbot, tmp_path, request
):
    directory = write_clips(tmp_path / "clips", 3)
    (directory / "hiss" / "hiss0.wav").rename(directory / "hum" / "mislabelled.wav")
    page = engineer.get_page("sound_classification")
    press_keys("Alt+7")
    assert not page.evaluate_button.isEnabled()
    page.set_path_setting("sounds_source", [str(directory)])
    page.evaluate_button.click()
    wait_until(lambda: not page.job_bar.running)
    results = page.results
    assert (results.confusion.classes, results.confusion.counts.sum()) == (KINDS, 9)
    assert not page.grab().isNull()
    qtbot.mouseClick(
        results.confusion, Qt.MouseButton.LeftButton, pos=results.confusion.get_cell_rect(1, 0).center().toPoint()
    )
    assert [row.title for row in results.row_list.rows] == ["hum/mislabelled.wav"]

    request.getfixturevalue("in_process_jobs")
    page.train_model([str(tmp_path / "model.h5")])
    wait_until(page.classify_button.isEnabled)
    page.classify_clips([str(directory / "ticks" / "ticks0.wav"), str(tmp_path / "missing.wav")])
    wait_until(lambda: not page.job_bar.running)
    assert [row.note for row in results.row_list.rows] == ["ticks", ""]
    page.form.apply_preset("cnn")
    page.set_path_setting("sounds_source", [str(tmp_path / "model.h5")])
    page.evaluate_button.click()
    wait_until(lambda: "The CNN needs the MFCC maps of clips" in page.error_label.text())


def test_ambient_noise_is_played_labelled_and_used_for_training(
    engineer, press_keys, wait_until, qtbot, monkeypatch, in_process_jobs
):
    context, played = engineer.view_model.context, []
    monkeypatch.setattr("station.sound_classification.noise.training.SIMULATED_EXAMPLES_PER_CLASS", 3)
    monkeypatch.setattr(
        context.player, "play_samples", lambda output, samples, rate_hz, max_peak: played.append(samples)
    )
    context.settings.setValue("listening_output", '["Headphones", "Test"]')
    store_noisy_takes(context.store, context.recipe, ["siren", "horn"], simulated=True)
    page = engineer.get_page("ambient_noise")
    press_keys("Alt+6")
    wait_until(
        lambda: (
            page.current_take
            and not context.controller_adapter.busy
            and "simulated ambient noise" in page.classifier_card.summary_label.text()
        )
    )
    press_keys("F5")
    wait_until(lambda: played)
    assert np.array_equal(played[0], read_noise_signal(page.current_take.take.path)[0])

    press_keys("F1", "F2")
    qtbot.keyClicks(page.label_field, "Siren\r")
    wait_until(lambda: [row.note for row in page.row_list.rows[:2]] == ["Horn", "Siren"])
    assert list(read_noise_labels(context.store).values()) == ["horn", "siren"]
    page.classifier_card.retrain_button.click()
    wait_until(lambda: "horn (1), siren (1)" in page.classifier_card.summary_label.text())
