import pytest

from station.store.store import Store
from tests.station.training.sequence_builders import SEQUENCE, add_labelled_runs


@pytest.fixture
def window_store(tmp_path):
    with Store(tmp_path / "store") as store:
        add_labelled_runs(store)
        yield store


@pytest.fixture
def engineer(open_window, monkeypatch):
    monkeypatch.setattr("station.common.background_job.NICENESS", 0)
    return open_window(SEQUENCE.name).open_workspace("Engineer")


def test_sequence_is_trained_and_one_steps_threshold_is_adjusted(engineer, press_keys, wait_until, window_store):
    train_page, compare_page = engineer.train_page, engineer.compare_page
    wait_until(engineer.review_page.isVisible)
    press_keys("Alt+3")
    wait_until(train_page.label_count_label.text)
    assert [train_page.form.step.itemText(index) for index in range(3)] == ["All steps", "quiet", "loud"]
    train_page.train_button.click()
    wait_until(lambda: train_page.newest_judge)
    assert train_page.summary.rates.misses.count_label.text() == "1 of 16"
    assert "Step 'loud': Trained on" in train_page.summary.step_details.toPlainText()

    train_page.compare_button.click()
    view = compare_page.comparison_view
    wait_until(view.isVisible)
    view.step_choice.select_value("loud")
    view.step_choice.selected.emit("loud")
    view.slider.setValue(-20)
    threshold, (quiet, loud) = view.threshold, train_page.newest_judge.judges
    compare_page.save_button.click()
    wait_until(lambda: compare_page.candidate_version == 2)
    saved = window_store.judges.load_judge(SEQUENCE.name, 2)
    assert [judge.threshold for judge in saved.judges] == [quiet.threshold, threshold]
    assert threshold < loud.threshold
