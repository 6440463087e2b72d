"""Faults of the simulated station, each injected into one take at a random level and position."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from station.domain.take import Samples, Take
from station.simulator.ambient_noise import db_spl_to_pascals
from station.simulator.line import TAIL_S, SimulatedLine
from station.simulator.spectrum import draw_log_uniform, generate_white_noise
from station.simulator.unit import SimulatedUnit

DROPOUT_S = (0.001, 0.05)
MUTED_END_S = (0.003, 0.05)
MAX_SLIP_SAMPLES = 8
TONE_HZ, TONE_DB_SPL = (1000, 18_000), (25, 50)
NOISE_FLOOR_RISE_DB = (5, 15)
CROSSTALK_LEAD_S, CROSSTALK_DB = (0.1, 0.3), (-60, -15)
DRIFT_PPM = (100, 2000)


@dataclass(frozen=True, eq=False)
class _FaultContext:
    """A unit on the station, and the random generator of the fault's parameters."""

    line: SimulatedLine
    unit: SimulatedUnit
    signal: Samples
    attempt: int
    step_index: int
    tail_s: float
    event: str | None
    rng: np.random.Generator

    @property
    def rate_hz(self) -> int:
        return self.line.sweep.sample_rate_hz

    def record_take(self, played: Samples | None = None, **hardware: float) -> Take:
        line = replace(self.line, hardware=replace(self.line.hardware, **hardware))  # type: ignore[arg-type]
        signal = self.signal if played is None else played
        return line.simulate_take(
            self.unit, signal, self.attempt, step_index=self.step_index, tail_s=self.tail_s, event=self.event
        )

    def draw_sample_count(self, range_s: tuple[float, float]) -> int:
        return round(draw_log_uniform(self.rng, *range_s) * self.rate_hz)

    def draw_index(self) -> int:
        return round(self.rng.uniform(0.02, 0.98) * self.signal.size)

    def record_muted(self, start: int, stop: int) -> Take:
        played = self.signal.copy()
        played[start:stop] = 0
        return self.record_take(played)


def _inject_underrun(context: _FaultContext) -> Take:
    """Insert zeros in playback, which then continues where it stopped."""
    zeros = np.zeros(context.draw_sample_count(DROPOUT_S), np.float32)
    return context.record_take(np.insert(context.signal, context.draw_index(), zeros))


def _inject_lost_buffer(context: _FaultContext) -> Take:
    """Replace part of the played signal with zeros."""
    start = context.draw_index()
    return context.record_muted(start, start + context.draw_sample_count(DROPOUT_S))


def _inject_muted_end(context: _FaultContext) -> Take:
    count, size = context.draw_sample_count(MUTED_END_S), context.signal.size
    return context.record_muted(0, count) if context.rng.random() < 0.5 else context.record_muted(size - count, size)


def _inject_slip(context: _FaultContext) -> Take:
    """Drop or repeat the same few samples on every input."""
    take, index = (
        context.record_take(),
        context.draw_index() + round(context.line.hardware.latency_s[0] * context.rate_hz),
    )
    shift = int(context.rng.integers(1, MAX_SLIP_SAMPLES + 1) * context.rng.choice((-1, 1)))
    indices = np.r_[:index, index + shift : take.microphone.size]
    array = None if take.array is None else take.array[:, indices]
    return Take.from_channels(take.rate_hz, {name: x[indices] for name, x in take.channels.items()}, array=array)


def _inject_tone(context: _FaultContext) -> Take:
    take, scale = context.record_take(), context.line.hardware.profile.microphone_scale
    assert scale is not None
    hz = min(draw_log_uniform(context.rng, *TONE_HZ), 0.4 * context.rate_hz)
    amplitude = math.sqrt(2) * db_spl_to_pascals(context.rng.uniform(*TONE_DB_SPL)) / scale.pascals_per_full_scale
    tone = amplitude * np.sin(
        2 * np.pi * (hz * np.arange(take.microphone.size) / context.rate_hz + context.rng.random())
    )
    return replace(take, microphone=take.microphone + tone.astype(np.float32))


def _inject_hiss(context: _FaultContext) -> Take:
    floor_db_spl = context.line.hardware.microphone_noise_db_spl + context.rng.uniform(*NOISE_FLOOR_RISE_DB)
    return context.record_take(microphone_noise_db_spl=floor_db_spl)


def _inject_crosstalk(context: _FaultContext) -> Take:
    """Add an electrical copy of the output to the microphone input, and delay the sound as a DSP would."""
    take = context.record_take(
        np.pad(context.signal, (round(context.rng.uniform(*CROSSTALK_LEAD_S) * context.rate_hz), 0))
    )
    gain = (
        10 ** (context.rng.uniform(*CROSSTALK_DB) / 20) * np.abs(take.microphone).max() / np.abs(context.signal).max()
    )
    latency = round(context.line.hardware.latency_s[0] * context.rate_hz)
    microphone = take.microphone.copy()
    microphone[latency : latency + context.signal.size] += np.float32(gain) * context.signal
    return replace(take, microphone=microphone)


def _inject_swapped_inputs(context: _FaultContext) -> Take:
    """Swap the microphone with another of the recipe's inputs, if it has one."""
    take = context.record_take()
    channels = take.channels
    if other_names := [name for name in channels if name != "microphone"]:
        other = other_names[context.rng.integers(len(other_names))]
        channels["microphone"], channels[other] = channels[other], channels["microphone"]
    return Take.from_channels(take.rate_hz, channels, array=take.array)


def _inject_unplugged_ambient(context: _FaultContext) -> Take:
    take = context.record_take()
    if take.ambient is None:
        return take
    noise_rms = 10 ** (context.line.hardware.card_noise_dbfs / 20) / math.sqrt(2)
    return replace(take, ambient=generate_white_noise(context.rng, take.ambient.size) * np.float32(noise_rms))


def _inject_drift(context: _FaultContext) -> Take:
    return context.record_take(drift_ppm=context.rng.uniform(*DRIFT_PPM) * context.rng.choice((-1, 1)))


_INJECTORS: dict[str, Callable[[_FaultContext], Take]] = {
    "underrun": _inject_underrun,
    "dropout": _inject_lost_buffer,
    "muted": _inject_muted_end,
    "slip": _inject_slip,
    "tone": _inject_tone,
    "hiss": _inject_hiss,
    "crosstalk": _inject_crosstalk,
    "swapped": _inject_swapped_inputs,
    "unplugged": _inject_unplugged_ambient,
    "drift": _inject_drift,
}
STATION_FAULTS = tuple(_INJECTORS)
TRANSIENT_FAULTS = ("underrun", "dropout", "muted", "slip")


def record_with_fault(
    line: SimulatedLine,
    unit: SimulatedUnit,
    fault: str,
    signal: Samples | None = None,
    attempt: int = 0,
    *,
    step_index: int = 0,
    tail_s: float = TAIL_S,
    event: str | None = None,
) -> Take:
    """Return `line.simulate_take` with `fault`, one of STATION_FAULTS.

    A transient fault is redrawn for each attempt.
    """
    rng = line.make_rng("station_fault", fault, unit.serial, attempt if fault in TRANSIENT_FAULTS else 0)
    signal = line.signals[step_index] if signal is None else signal
    return _INJECTORS[fault](_FaultContext(line, unit, signal, attempt, step_index, tail_s, event, rng))
