"""Closed-form sound fields, independent of the product's steering vectors."""

import numpy as np
import soundfile

RATE_HZ = 16_000
UNIFORM_ARRAY = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35)
NONUNIFORM_ARRAY = (-0.11, 0.03, 0.08, 0.12)


def generate_white_noise(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


def generate_tone(hz, size=RATE_HZ):
    return np.sqrt(2) * np.sin(2 * np.pi * hz * np.arange(size) / RATE_HZ)


def generate_plane_wave(sound, positions_m, azimuth_deg, rate_hz=RATE_HZ):
    """Return `sound` as a plane wave, as (microphone, sample).

    From 0 degrees, it reaches the highest position first.
    """
    delays_s = -np.array(positions_m)[:, None] * np.cos(np.radians(azimuth_deg)) / 343
    delayed = np.fft.rfft(sound) * np.exp(-2j * np.pi * np.fft.rfftfreq(sound.size, 1 / rate_hz) * delays_s)
    return np.fft.irfft(delayed, sound.size).astype(np.float32)


def generate_diffuse_field(positions_m, size=RATE_HZ, wave_count=120):
    """Return a spherically isotropic field of unit power, as (microphone, sample)."""
    azimuths = np.degrees(np.arccos(np.linspace(-1, 1, wave_count)))
    sounds = generate_white_noise(wave_count, size, seed=7)
    return (
        sum(generate_plane_wave(sound, positions_m, azimuth) for sound, azimuth in zip(sounds, azimuths, strict=True))
        / wave_count**0.5
    )


def write_recording(path, samples, rate_hz=RATE_HZ):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, 0.1 * np.transpose(samples), rate_hz, "FLOAT")
    return path


def write_array_file(directory, positions_m=NONUNIFORM_ARRAY, name="array.toml"):
    (directory / name).write_text(f"positions_m = {list(positions_m)}\nsample_rate_hz = {RATE_HZ}\n")
    return directory / name
