from dataclasses import replace

import numpy as np


def test_impedance_with_two_peaks_shows_an_error_and_no_parameters(editor):
    editor.header.create_from_template("woofer")
    editor.open_page("channels")
    editor.type_text("channels.loopback", "3")
    editor.type_text("channels.current", "4")
    form = editor.open_page("added_mass")
    trial = editor.measure_trial()
    assert form.value_labels["fs_hz"].text().endswith("Hz")
    assert not form.error_label.isVisible()

    impedance = trial.measurement.impedance
    second_peak = 20 / (1 + 8j * (impedance.hz / 200 - 200 / impedance.hz))
    impedance = replace(impedance, ohms=np.abs(impedance.ohms) + np.abs(second_peak))
    editor.page.trials.trials_by_step_name["sweep"] = replace(
        trial, measurement=replace(trial.measurement, impedance=impedance)
    )
    form.refresh_view()
    assert "two peaks" in form.error_label.text()
    assert form.value_labels["fs_hz"].text() == "–"
