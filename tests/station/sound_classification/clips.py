"""Easily separable synthetic clips, at various sample rates, channel counts and lengths."""

import numpy as np
import soundfile

KINDS = ("hiss", "hum", "ticks")
FILE_FORMATS = ((16000, 1, 0.4), (44100, 2, 0.3), (22050, 1, 0.5), (48000, 3, 0.25))  # rate, channels, seconds


def synthesise_sound(kind, rate_hz, seconds, rng):
    time = np.arange(round(seconds * rate_hz)) / rate_hz
    noise = rng.standard_normal(time.size)
    if kind == "hum":
        pitch = rng.uniform(180, 260)
        return sum(np.sin(2 * np.pi * order * pitch * time) / order for order in range(1, 8)) / 4 + 0.003 * noise
    if kind == "ticks":
        since_tick_s = time % rng.uniform(0.04, 0.07)
        return (
            0.6 * np.exp(-since_tick_s / 0.004) * np.sin(2 * np.pi * rng.uniform(2000, 2600) * since_tick_s)
            + 0.003 * noise
        )
    return 0.15 * noise


def write_clips(directory, clips_per_class, seed=0, kinds=KINDS):
    rng = np.random.default_rng(seed)
    for kind in kinds:
        (directory / kind).mkdir(parents=True)
        for number in range(clips_per_class):
            rate_hz, channels, seconds = FILE_FORMATS[rng.integers(len(FILE_FORMATS))]
            samples = np.pad(
                synthesise_sound(kind, rate_hz, seconds, rng) * rng.uniform(0.05, 1), rng.integers(0, 4000, 2)
            )
            soundfile.write(directory / kind / f"{kind}{number}.wav", np.tile(samples[:, None], channels), rate_hz)
    return directory
