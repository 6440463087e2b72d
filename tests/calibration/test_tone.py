import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.loopback import build_loopback_result, measure_loopback_response
from calibration.tone import Tone, measure_level, measure_thd_db, measure_tone

RATE_HZ = 44_100
TIMES_S = np.arange(RATE_HZ) / RATE_HZ
NOISE = np.random.default_rng(0).standard_normal(RATE_HZ)


def make_sine(hz, amplitude=0.1):
    return amplitude * np.sin(2 * np.pi * hz * TIMES_S)


def test_a_tone_between_bins_is_measured_through_hum():
    tone = measure_tone(make_sine(1003.4) + make_sine(3010.2, 1e-4) + make_sine(50, 0.2) + 0.1, RATE_HZ, 1000, "")
    assert (tone.hz, tone.amplitude, tone.distortion_db) == pytest.approx((1003.4, 0.1, -60), rel=1e-4)


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (0 * TIMES_S, "No tone.*Advice"),
        (0.01 * NOISE, "No tone"),
        (make_sine(250), "at 250 Hz"),
        (make_sine(1000 * 44.1 / 48), "sample rate"),
        (make_sine(1000) * (1 - 0.1 * TIMES_S), "unsteady"),
        (make_sine(1000) * (TIMES_S < 0.7), "unsteady"),
        (make_sine(1000) + make_sine(3000, 0.03), "distorted"),
        (np.clip(make_sine(1000, 1.2), -1, 1), "clips"),
        (make_sine(1000) * np.nan, "corrupt"),
    ],
)
def test_a_bad_tone_is_refused_with_its_cause(samples, message):
    with pytest.raises(CalibrationError, match=message):
        measure_tone(samples, RATE_HZ, 1000, "Advice")


def test_a_sine_has_the_same_peak_and_rms_level():
    level = measure_level(make_sine(1000))
    assert (level.peak_dbfs, level.rms_dbfs, level.clipped) == (pytest.approx(-20, abs=0.01), pytest.approx(-20), False)


def simulate_loopback(corner_hz, gain=0.5):
    hz = np.fft.rfftfreq(2 * RATE_HZ, 1 / RATE_HZ)
    response = gain * 1j * hz / (1j * hz + corner_hz) * np.exp(-2j * np.pi * hz * 777 / RATE_HZ)
    recorded = np.fft.irfft(np.fft.rfft(0.05 * NOISE, 2 * RATE_HZ) * response)
    return build_loopback_result(
        measure_loopback_response(0.05 * NOISE, recorded, RATE_HZ), 1e-5 * NOISE, Tone(1000, 0.1, -90), {}, RATE_HZ
    )


def test_loopback_gives_gain_response_latency_and_noise():
    result = simulate_loopback(corner_hz=20)
    assert (result.gain_db, result.latency_s, result.noise_dbfs) == pytest.approx((-6.02, 777 / RATE_HZ, -97), rel=1e-3)
    assert result.response_db == pytest.approx(-10 * np.log10(1 + (20 / np.array(result.hz)) ** 2), abs=0.2)


def test_white_noise_band_levels_are_proportional_to_bandwidth():
    result = simulate_loopback(corner_hz=20)
    hz = np.array(result.hz)[-20:]
    bandwidth_fraction = hz * (2 ** (1 / 12) - 2 ** (-1 / 12)) / (RATE_HZ / 2)
    assert result.noise_bands_dbfs[-20:] == pytest.approx(-97 + 10 * np.log10(bandwidth_fraction), abs=1)


def test_inverted_polarity_is_detected():
    assert (simulate_loopback(20).inverted, simulate_loopback(20, gain=-0.5).inverted) == (False, True)


def test_thd_is_measured_from_twenty_cycles():
    angle = 2 * np.pi * 63 * TIMES_S[: 20 * RATE_HZ // 63]
    assert measure_thd_db(np.sin(angle) + 1e-4 * np.sin(2 * angle), RATE_HZ, 63) == pytest.approx(-80, abs=0.05)


def test_non_flat_loopback_is_rejected():
    with pytest.raises(CalibrationError, match="not a microphone"):
        simulate_loopback(corner_hz=400)
