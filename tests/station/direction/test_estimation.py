import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from station.common.errors import StationError
from station.direction.bearing import AMBIGUOUS, DIFFUSE, SILENT
from station.direction.estimation import METHODS, find_bearing, find_dead_microphones
from station.direction.rooms import Room, Scene, simulate_impulse_response
from tests.station.direction.sound_fields import (
    NONUNIFORM_ARRAY,
    RATE_HZ,
    UNIFORM_ARRAY,
    generate_diffuse_field,
    generate_plane_wave,
    generate_tone,
    generate_white_noise,
)


def estimate_azimuth(samples, positions_m, rate_hz=RATE_HZ, method="srp"):
    return find_bearing(samples.astype(np.float32), rate_hz, positions_m, METHODS[method]).azimuth_deg


def test_a_sound_that_reaches_the_highest_position_first_is_near_0_degrees():
    sound = generate_white_noise(4010)
    samples = np.array([sound[step : step + 4000] for step in (0, 2, 4, 6)])
    assert estimate_azimuth(samples, (0, 0.05, 0.1, 0.15)) == pytest.approx(
        np.degrees(np.arccos(2 / RATE_HZ * 343 / 0.05)), abs=0.3
    )


@settings(max_examples=20)
@given(
    st.lists(st.integers(0, 60), min_size=2, max_size=10, unique=True),
    st.floats(15, 165),
    st.sampled_from((8000, 22050, 44100, 96000)),
    st.sampled_from(list(METHODS)),
)
def test_azimuth_is_accurate_for_any_spacing_order_and_rate(grid_indices, true_deg, rate_hz, method):
    positions_m = tuple(0.06 * grid_index**0.8 for grid_index in grid_indices)
    if len(grid_indices) == 2:
        positions_m = (0.1, 0.0)
    samples = generate_plane_wave(generate_white_noise(rate_hz // 4), positions_m, true_deg, rate_hz)
    assert estimate_azimuth(
        samples + 0.1 * generate_white_noise(*samples.shape, seed=1), positions_m, rate_hz, method
    ) == pytest.approx(true_deg, abs=2)


@pytest.mark.parametrize("true_deg", [0, 180])
def test_endfire_source_is_located(true_deg):
    assert estimate_azimuth(
        generate_plane_wave(generate_white_noise(4000), UNIFORM_ARRAY, true_deg), UNIFORM_ARRAY
    ) == pytest.approx(true_deg, abs=1)


@pytest.mark.parametrize("level", [1e-12, 1e12])
def test_azimuth_is_independent_of_level_gains_and_offsets(level):
    samples = generate_plane_wave(generate_white_noise(4000), NONUNIFORM_ARRAY, 52) * np.array(
        [[1], [3], [0.4], [1]]
    ) + np.array([[5], [0], [-9], [1]])
    assert estimate_azimuth(level * samples, NONUNIFORM_ARRAY) == pytest.approx(52, abs=0.3)


@pytest.mark.parametrize("hz", [235, 1010, 2900])
@pytest.mark.parametrize("noise", [0, 0.5])
def test_pure_tone_is_located(hz, noise):
    assert estimate_azimuth(
        generate_plane_wave(generate_tone(hz), UNIFORM_ARRAY, 35) + noise * generate_white_noise(8, RATE_HZ),
        UNIFORM_ARRAY,
    ) == pytest.approx(35, abs=1.5)


def test_aliased_tone_is_ambiguous_and_broadband_noise_is_located():
    wide_array = (0, 0.15, 0.3, 0.45)
    result = find_bearing(
        generate_plane_wave(generate_tone(3000), wide_array, 60) + 0.05 * generate_white_noise(4, RATE_HZ),
        RATE_HZ,
        wide_array,
    )
    assert (result.azimuth_deg, result.reason) == (None, AMBIGUOUS)
    assert estimate_azimuth(
        generate_plane_wave(generate_white_noise(4000), wide_array, 60), wide_array
    ) == pytest.approx(60, abs=0.3)


def test_short_burst_in_long_noisy_recording_is_located():
    burst = np.pad(4 * generate_white_noise(320), (90_000, 5680))
    assert estimate_azimuth(
        generate_plane_wave(burst, NONUNIFORM_ARRAY, 131) + generate_white_noise(4, burst.size, seed=1),
        NONUNIFORM_ARRAY,
    ) == pytest.approx(131, abs=2)


def test_diffuse_noise_lowers_confidence():
    source = generate_plane_wave(generate_white_noise(RATE_HZ), UNIFORM_ARRAY, 25)
    clean, masked = (
        find_bearing(item, RATE_HZ, UNIFORM_ARRAY)
        for item in (source, source + 2 * generate_diffuse_field(UNIFORM_ARRAY))
    )
    assert masked.azimuth_deg == pytest.approx(25, abs=1.5)
    assert 0 < masked.confidence < clean.confidence <= 1
    assert (masked.strength.argmax(), masked.strength.max()) == (pytest.approx(25, abs=2), 1)


def test_louder_of_two_sources_is_located():
    mixture = generate_plane_wave(generate_white_noise(8000), UNIFORM_ARRAY, 140) + 0.8 * generate_plane_wave(
        generate_white_noise(8000, seed=1), UNIFORM_ARRAY, 50
    )
    assert estimate_azimuth(mixture, UNIFORM_ARRAY) == pytest.approx(140, abs=1)


def test_impacts_in_reverberant_room_are_located():
    room = Room(size_m=(6, 4, 2.7), centre_m=(2.6, 1.2, 1.2), distance_m=1.8, reflection=0.93, floor_reflection=0.85)
    impacts = generate_white_noise(RATE_HZ) * np.exp(-(np.arange(RATE_HZ) % 4000) / 300)
    samples = np.fft.irfft(
        np.fft.rfft(simulate_impulse_response(UNIFORM_ARRAY, Scene(room, 32, 15)), RATE_HZ) * np.fft.rfft(impacts)
    )
    assert estimate_azimuth(samples, UNIFORM_ARRAY) == pytest.approx(32, abs=3)


@pytest.mark.parametrize("method", METHODS.values())
@pytest.mark.parametrize("positions_m", [UNIFORM_ARRAY, NONUNIFORM_ARRAY, (0, 0.1)])
def test_silence_and_diffuse_noise_give_no_angle(positions_m, method):
    count = len(positions_m)
    sounds = (
        np.full((count, 900), 0.1, np.float32),
        generate_white_noise(count, 600),
        generate_white_noise(count, 9000),
        generate_diffuse_field(positions_m, 8000),
    )
    result = [find_bearing(sound, RATE_HZ, positions_m, method) for sound in sounds]
    assert [(item.azimuth_deg, item.confidence) for item in result] == [(None, 0)] * 4
    assert [item.reason for item in result] == [SILENT, DIFFUSE, DIFFUSE, DIFFUSE]


def test_dead_microphones_are_detected():
    assert find_dead_microphones(generate_white_noise(4, 900) * [[1], [0], [1], [0.01]]) == [2, 4]
    assert find_dead_microphones(generate_white_noise(4, 900) * [[1], [0], [0], [0]]) == [2, 3, 4]
    assert find_dead_microphones(generate_white_noise(4, 900) * [[1], [100], [0.3], [1]]) == []


def test_unusable_samples_are_rejected():
    with pytest.raises(StationError, match="too short"):
        estimate_azimuth(generate_white_noise(4, 100), NONUNIFORM_ARRAY)
    with pytest.raises(StationError, match="NaN or infinite"):
        estimate_azimuth(np.append(generate_white_noise(4, 900), np.full((4, 1), np.nan), axis=1), NONUNIFORM_ARRAY)


def test_kinect_recording_matches_stated_bearing(shared_data):
    samples = np.array([soundfile.read(path)[0] for path in sorted((shared_data / "array_kinect").glob("*.wav"))])
    assert estimate_azimuth(samples, (-0.113, 0.036, 0.076, 0.113)) == pytest.approx(75, abs=5)
