"""Properties of the unit or the sweep that resemble a station fault, or hide one."""

import numpy as np
import pytest

from station.analysis.stimuli import measure_take
from station.domain.recipe_file import find_shipped_recipes, read_recipe
from station.domain.stimuli import Sweep
from station.simulator.line import SimulatedLine
from station.simulator.station_faults import record_with_fault
from tests.station.analysis.signals import analyse_signal, make_recording, make_test_stimulus

LOUD_SWEEP = read_recipe(find_shipped_recipes()["woofer-sequence"]).steps[1].sweep
PROFILED_SWEEP = Sweep(
    start_hz=100, stop_hz=8000, duration_s=0.5, level_vrms=1.5, level_profile=((600, 0), (1340, -12))
)


def list_warning_codes(fault, serial):
    line = SimulatedLine(PROFILED_SWEEP, 1)
    take = record_with_fault(line, line.make_unit(serial), fault)
    return [warning.code for warning in measure_take(take, PROFILED_SWEEP).analysis.warnings]


@pytest.mark.parametrize("stop_hz", [500, 1000])
@pytest.mark.parametrize("serial", [1, 2, 7, 18])
def test_bottoming_is_not_an_interruption_and_an_open_contact_is(stop_hz, serial):
    sweep = LOUD_SWEEP.model_copy(update={"stop_hz": stop_hz})
    line = SimulatedLine(sweep, 1, model="woofer", rated_vrms=9)
    bottoming, intermittent = (
        measure_take(line.simulate_take(unit, event=None), sweep).analysis
        for unit in (line.make_unit(serial, "bottoming", 32), line.make_unit(serial, fault="intermittent"))
    )
    assert (bottoming.problems, bottoming.reasons) == ((), ())
    assert intermittent.problems == ("dropout",)


@pytest.mark.parametrize("serial", [9000, 9392, 9497, 9581])
def test_crosstalk_is_detected_among_the_harmonics_of_a_level_profile(serial):
    assert list_warning_codes("crosstalk", serial) == ["crosstalk"]


@pytest.mark.parametrize("serial", [9000, 9014, 9021])
def test_a_level_profile_gives_an_ambient_input_warning_only_if_it_is_unplugged(serial):
    assert list_warning_codes("hiss", serial) == []
    assert list_warning_codes("unplugged", serial) == ["ambient_input"]


def test_compression_is_not_reported_as_clock_drift():
    stimulus = make_test_stimulus(1000, 8000, 0.1)
    drive = np.pad(stimulus.samples.astype(float), (1000, 5000))
    s = 1j * np.fft.rfftfreq(drive.size, 1 / stimulus.rate_hz) / 2000
    x = np.fft.irfft(np.fft.rfft(drive) * s**2 / (s**2 + s / 1.2 + 1))
    analysis = analyse_signal(0.1 * (x + 0.5 * x**2 + 0.4 * x**3), stimulus)
    assert (analysis.problems, analysis.warnings) == ((), ())


def test_clock_drift_of_a_distorting_unit_is_reported():
    stimulus = make_test_stimulus()
    analysis = analyse_signal(make_recording(stimulus, {2: -12}, drift_ppm=1000), stimulus)
    assert [warning.code for warning in analysis.warnings] == ["clock_drift"]
