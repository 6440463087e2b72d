import numpy as np
import pytest
from scipy import signal

from calibration.microphone import MicrophoneScale
from tests.station.analysis.signals import analyse_signal, get_band_levels, make_recording, make_test_stimulus

HARMONICS_DB = {2: -40, 3: -30, 4: -55, 5: -50}


@pytest.mark.parametrize("rate_hz", [44_100, 48_000, 96_000])
@pytest.mark.parametrize("sweep", [(100, 8000, 0.5), (20, 20_000, 2), (30, 3000, 0.8)])
def test_harmonic_levels_are_recovered_also_above_the_sweep_band(rate_hz, sweep):
    stimulus = make_test_stimulus(*sweep, rate_hz)
    curves = analyse_signal(make_recording(stimulus, HARMONICS_DB), stimulus).curves
    lower_hz = 2.2 * stimulus.start_hz
    assert curves["response"].db == pytest.approx(-20, abs=0.2)
    for order, level_db in HARMONICS_DB.items():
        upper_hz = min(0.96 * stimulus.stop_hz, 0.46 * rate_hz / order)
        assert get_band_levels(curves[f"h{order}"], lower_hz, upper_hz) == pytest.approx(level_db, abs=0.2)
        assert order * curves[f"h{order}"].hz[-1] < rate_hz / 2
    total_db = 10 * np.log10(sum(10 ** (level / 10) for level in HARMONICS_DB.values()))
    assert get_band_levels(curves["thd"], lower_hz, 2500) == pytest.approx(total_db, abs=0.2)


def test_a_polynomial_gives_its_closed_form():
    stimulus = make_test_stimulus()
    x = np.pad(stimulus.samples, 700)
    curves = analyse_signal(0.3 * (x + 0.02 * x**2 + 0.04 * x**3), stimulus).curves
    fundamental = 1 + 0.04 * 3 / 4
    assert get_band_levels(curves["h2"], 150, 7500) == pytest.approx(20 * np.log10(0.02 / 2 / fundamental), abs=0.2)
    assert get_band_levels(curves["h3"], 150, 7500) == pytest.approx(20 * np.log10(0.04 / 4 / fundamental), abs=0.2)


def test_response_matches_a_known_filter():
    stimulus = make_test_stimulus()
    sections = signal.butter(2, (500, 5000), "band", fs=stimulus.rate_hz, output="sos")
    response = analyse_signal(signal.sosfilt(sections, make_recording(stimulus)), stimulus).curves["response"]
    expected = 20 * np.log10(0.1 * np.abs(signal.sosfreqz(sections, response.hz, fs=stimulus.rate_hz)[1]))
    in_band = response.hz > 130
    assert response.db[in_band] == pytest.approx(expected[in_band], abs=0.2)


@pytest.mark.parametrize(
    "sweep",
    [(100, 8000, 0.5, 48_000), (100, 8000, 0.5, 44_100), (100, 8000, 0.2, 96_000), (20, 20_000, 1, 48_000),
     (30, 3000, 0.8, 48_000), (800, 20_000, 0.3, 48_000), (20, 200, 1, 48_000), (100, 3500, 0.5, 8000)],
)  # fmt: skip
@pytest.mark.parametrize("padding", [0, 1234])
def test_a_clean_loop_has_no_problem_and_a_floor_below_90_db(sweep, padding):
    stimulus = make_test_stimulus(*sweep)
    analysis = analyse_signal(np.pad(stimulus.samples, padding), stimulus)
    assert analysis.problems == ()
    assert analysis.maps["rub_buzz"].size == 225
    assert analysis.maps["rub_buzz"].max() < -90
    assert all(np.isfinite(values).all() for values in analysis.maps.values())


def test_rub_and_buzz_includes_high_orders_and_excludes_low_orders():
    stimulus = make_test_stimulus()
    high_order, low_order = (
        analyse_signal(make_recording(stimulus, harmonics), stimulus).curves["rub_buzz"]
        for harmonics in ({15: -60}, HARMONICS_DB)
    )
    assert get_band_levels(high_order, 150, 1400) == pytest.approx(-60, abs=0.2)
    assert get_band_levels(low_order, 150, 2000).max() < -100


def test_residual_contains_a_click_and_no_regular_orders():
    stimulus = make_test_stimulus()
    samples = make_recording(stimulus, HARMONICS_DB)
    samples[500 + 3000 : 500 + 3040] += 0.002 * np.hanning(40) * np.sin(np.arange(40))
    analysis = analyse_signal(samples, stimulus)
    assert abs(np.abs(analysis.residual).argmax() - 3020) < 5
    peak, crest = analysis.curves["residual_peak"], analysis.curves["crest"]
    peak_index = peak.db.argmax()
    assert peak.hz[peak_index] == pytest.approx(100 * 80 ** (3020 / 24_000), rel=0.04)
    assert peak.db[peak_index] == pytest.approx(20 * np.log10(0.002 * 2**0.5), abs=1)
    assert crest.db[peak_index] > 13


@pytest.mark.parametrize(("delay", "drift_ppm"), [(0, 0), (37.5, 0), (4800.27, 200), (150_000.81, -200)])
def test_curves_do_not_depend_on_delay_or_clock_drift(delay, drift_ppm):
    stimulus = make_test_stimulus()
    harmonics = HARMONICS_DB | {12: -70}
    reference = analyse_signal(make_recording(stimulus, harmonics), stimulus)
    delayed = analyse_signal(make_recording(stimulus, harmonics, delay, drift_ppm), stimulus)
    assert delayed.problems == ()
    assert delayed.delay_s * stimulus.rate_hz == pytest.approx(delay, abs=0.05 + abs(drift_ppm) / 1e6 * stimulus.size)
    for name in ("response", "h2", "h3", "thd", "rub_buzz"):
        assert get_band_levels(delayed.curves[name], 130, 1700) == pytest.approx(
            get_band_levels(reference.curves[name], 130, 1700), abs=0.1
        )


def test_long_sweep_tolerates_clock_drift():
    stimulus = make_test_stimulus(20, 20_000, 10)
    analysis = analyse_signal(make_recording(stimulus, {3: -40}, drift_ppm=200), stimulus)
    assert analysis.problems == ()
    assert get_band_levels(analysis.curves["h3"], 30, 7000) == pytest.approx(-40, abs=0.2)
    assert get_band_levels(analysis.curves["rub_buzz"], 30, 2000).max() < -90


def test_alignment_follows_the_sound_and_not_crosstalk():
    stimulus = make_test_stimulus()
    samples = make_recording(stimulus, delay=900)
    crosstalk = 0.3 * make_recording(stimulus, delay=700)
    assert analyse_signal(samples + np.pad(crosstalk, (0, 200)), stimulus).delay_s == pytest.approx(
        900 / 48_000, abs=1e-6
    )


def test_a_microphones_deviation_applies_at_each_harmonics_own_frequency():
    stimulus = make_test_stimulus()
    scale = MicrophoneScale(20 * 2**0.5, (10, 2500, 2600, 24_000), (0, 0, 6, 6))
    curves = analyse_signal(make_recording(stimulus, {3: -30}), stimulus, scale).curves
    assert curves["response"].unit == "dB SPL"
    assert get_band_levels(curves["response"], 200, 2400) == pytest.approx(100, abs=0.05)  # 2 Pa RMS
    assert get_band_levels(curves["h3"], 200, 800) == pytest.approx(-30, abs=0.1)
    assert get_band_levels(curves["h3"], 900, 2400) == pytest.approx(-36, abs=0.1)


def test_sweep_waveform_matches_the_stored_take_format():
    """A take's file holds the sweep's five values and not its samples, so this waveform is part of the format."""

    def compute_fade(fraction):
        return np.clip(fraction, 0, 1) - np.sin(2 * np.pi * np.clip(fraction, 0, 1)) / (2 * np.pi)

    times_s, growth_s = np.arange(24_000) / 48_000, 0.5 / np.log(80)
    sine = np.sin(2 * np.pi * 100 * growth_s * np.exp(times_s / growth_s))
    assert make_test_stimulus().samples == pytest.approx(
        sine * compute_fade(times_s / 0.01) * compute_fade(times_s[::-1] / 0.003), abs=1e-6
    )


def test_fade_in_is_not_measured_as_distortion_below_resonance():
    stimulus = make_test_stimulus()
    driver = signal.butter(2, 750, "high", fs=stimulus.rate_hz, output="sos")
    assert (
        get_band_levels(
            analyse_signal(signal.sosfilt(driver, make_recording(stimulus)), stimulus).curves["h2"], 125, 7000
        ).max()
        < -65
    )
