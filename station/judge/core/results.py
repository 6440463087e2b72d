"""The training and prediction results that all judge methods share, and their storage as named arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from calibration.message import Message
from station.analysis.result import Floats, Problem
from station.common.keys import from_dict, get_field_names, to_dict
from station.domain.verdict import Reason
from station.judge.core.model import Judge

NamedArrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class FitResult:
    arrays: NamedArrays
    held_out_logits: Floats  # one per take, from cross-validation; NaN where ambient noise invalidated the take
    threshold: float  # a logit
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Prediction:
    logit: float
    get_reason: Callable[[], Reason]  # lazy: called only for a failing unit
    # the prediction after subtracting the upper bound of ambient noise
    predict_denoised: Callable[[], Prediction] | None = None
    noise_reason: Reason | None = None  # set if the noise is steady, which is a station fault


def pack_arrays(group: str, component: Any) -> dict[str, NDArray[Any]]:
    """Return the arrays of the dataclass `component`, keyed "group/key" as in a judge file."""
    return {f"{group}/{key}": array for key, array in to_dict(component).items()}


def unpack_arrays[Component](group: str, component_type: type[Component], judge: Judge) -> Component:
    """Return the dataclass that `pack_arrays` stored under `group`."""
    keys = get_field_names(component_type)
    return from_dict(component_type, {key: judge.arrays[f"{group}/{key}"] for key in keys})


def format_hz_range(start_hz: float, stop_hz: float) -> str:
    """Return the range as text, to two significant digits."""
    start, stop = (f"{float(f'{hz:.2g}'):g}" for hz in (start_hz, stop_hz))
    return f"{start} Hz" if start == stop else f"{start}–{stop} Hz"


def describe_steady_noise(rise_db: float, hz: float | None = None) -> Reason:
    """Return the retest reason for a noise floor that is `rise_db` above the good units', with its peak at `hz`."""
    rise = (
        Message(t"The noise floor is {rise_db:.0f} dB above normal")
        if hz is None
        else Message(t"The noise floor is {rise_db:.0f} dB above normal near {hz / 1000:.1f} kHz")
    )
    text = Message(t"{rise}: close the test enclosure, and check the microphone and its cable")
    return Reason(str(Problem.NOISE), text, excess_db=rise_db)
