"""The baselines of the reference units, and the diagnosis of a deviation from them."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from calibration.message import Message
from station.analysis.alignment import find_arrival
from station.analysis.curves import get_curve_axis
from station.analysis.result import get_passband_mask
from station.analysis.sweep import get_stimulus
from station.common.keys import key
from station.domain.check_limits import ShiftCheck
from station.domain.verdict import Decision, Reason, Verdict
from station.judge.core.model import Judge
from station.sequencer.evaluator import StepEvaluation
from station.sequencer.invalid_takes import NO_PLAYBACK

MICROPHONE_MOVED, GAIN_CHANGED = "microphone_moved", "gain_changed"  # reason codes
KNOWN_BAD_NOT_DETECTED, GOLDEN_REJECTED = "judge_deaf", "golden_rejected"
SPEED_OF_SOUND_MM_S = 343_000
MAX_SHAPE_TO_LEVEL_RATIO = 0.4  # a drive level change also alters the response's shape, by less than this fraction
MAX_RESIDUAL_DROP_DB = 6  # beyond this, the known-bad unit itself has probably changed


@dataclass(frozen=True)
class GoldenBaseline:
    """One step's baseline. A tone's response is one point, so only its level is compared."""

    unit: str = field(metadata=key("unit"))
    hz: list[float] = field(metadata=key("hz"))
    response_db: list[float] = field(metadata=key("response_db"))
    # the acoustic path length, from the microphone's delay re the loopback
    distance_mm: float | None = field(metadata=key("flight_mm"))
    drive_db: float | None = field(metadata=key("drive_db"))  # on the loopback, in dB FS

    @classmethod
    def from_evaluation(cls, evaluation: StepEvaluation) -> Self:
        response, loopback = evaluation.analysis.curves["response"], evaluation.take.loopback
        distance_mm = drive_db = None
        stimulus = get_stimulus(evaluation.step.sweep) if evaluation.step.sweep else None
        if stimulus and loopback is not None and (arrival := find_arrival(loopback, stimulus)) is not None:
            axis = get_curve_axis(stimulus)
            distance_mm = float((evaluation.analysis.delay_s or 0) - arrival / stimulus.rate_hz) * SPEED_OF_SOUND_MM_S
            drive_response = axis.compute_response(axis.model.compute_linear_kernel(loopback, arrival))
            drive_db = float(20 * np.log10(np.median(np.abs(drive_response))))
        return cls(response.unit, response.hz.round(2).tolist(), response.db.round(3).tolist(), distance_mm, drive_db)

    def diagnose_change(self, current: Self, settings: ShiftCheck) -> Reason | None:
        """Return the cause of a deviation of `current` from this baseline, or None if it is within `settings`.

        A gain change shifts all frequencies equally. A moved microphone changes the propagation delay and, through
        reflections, the response's shape.
        """
        in_passband = get_passband_mask(np.array(self.response_db))
        # The fade makes a sweep's lowest octave noisier than the limits allow.
        if (above_fade := in_passband & (np.array(self.hz) >= 2 * self.hz[0])).any():
            in_passband = above_fade
        octaves = np.log2(self.hz)[in_passband]
        change_db = (np.interp(self.hz, current.hz, current.response_db) - self.response_db)[in_passband]
        level_change_db = float(change_db.mean())
        in_third_octave = np.abs(octaves - octaves[:, None]) <= 1 / 6
        shape_change_db = np.abs(in_third_octave @ change_db / in_third_octave.sum(axis=1) - level_change_db)
        distance_change_mm, drive_change_db = (
            _subtract_optional(current.distance_mm, self.distance_mm),
            _subtract_optional(current.drive_db, self.drive_db),
        )
        if distance_change_mm is not None and abs(distance_change_mm) > settings.distance_mm:
            return _describe_moved_microphone(
                Message(t"it is {distance_change_mm:.0f} mm further from the unit")
                if distance_change_mm > 0
                else Message(t"it is {-distance_change_mm:.0f} mm nearer to the unit")
            )
        if shape_change_db.max() > max(settings.shape_db, MAX_SHAPE_TO_LEVEL_RATIO * abs(level_change_db)):
            peak_db, peak_hz = shape_change_db.max(), 2 ** octaves[shape_change_db.argmax()]
            return _describe_moved_microphone(
                Message(t"the golden unit's response has changed its shape, by {peak_db:.1f} dB at {peak_hz:.0f} Hz")
            )
        if abs(level_change_db) <= settings.level_db and shape_change_db.max() <= settings.shape_db:
            return None
        if drive_change_db is None:
            advice = "Check the amplifier gain, the microphone gain and the microphone distance"
        elif abs(drive_change_db) > abs(level_change_db) / 2:
            advice = "Restore the amplifier gain"
        else:
            advice = "Restore the microphone gain"
        return Reason(
            GAIN_CHANGED,
            Message(
                t"A gain has changed: the golden unit reads {level_change_db:+.1f} dB from its baseline. "
                t"{advice:t}, or calibrate again"
            ),
        )


@dataclass(frozen=True)
class KnownBadBaseline:
    """One step's baseline. `detectors` is empty if the step did not fail the unit."""

    detectors: list[str] = field(metadata=key("caught_by"))
    # the residual's highest peak, re the response's maximum
    residual_db: float = field(metadata=key("residual_db"))

    @classmethod
    def from_evaluation(cls, evaluation: StepEvaluation, judge: Judge | None) -> Self:
        curves = evaluation.analysis.curves
        residual_db = (
            float(curves["residual_peak"].db.max() - curves["response"].db.max()) if "residual_peak" in curves else 0.0
        )
        return cls(sorted(_get_detectors(evaluation.decision, judge)), residual_db)

    def diagnose_change(self, current: Self, *, expects_judge: bool, has_judge: bool) -> Reason | None:
        """Return a reason unless `current` is detected as the baseline was, or else None.

        A check that still fails the unit must not hide a judge that no longer does.
        """
        required_detectors = {"judge"} if "judge" in self.detectors else set(self.detectors)
        if required_detectors & set(current.detectors):
            return None
        if not expects_judge:
            return Reason(
                KNOWN_BAD_NOT_DETECTED,
                "The checks did not detect the known-bad unit's defect. "
                "If it is the right unit, have an engineer review the limits",
            )
        if not has_judge:
            advice = "No judge is active for this recipe: activate one"
        elif (drop_db := self.residual_db - current.residual_db) > MAX_RESIDUAL_DROP_DB:
            advice = Message(t"Its defect is {drop_db:.0f} dB below its baseline: check that it is the right unit")
        else:
            advice = "If it is the right unit, have an engineer roll the judge back or retrain it"
        return Reason(
            KNOWN_BAD_NOT_DETECTED, Message(t"The judge did not detect the known-bad unit's defect. {advice:t}")
        )


def describe_golden_failure(decision: Decision) -> Reason | None:
    if decision.verdict is not Verdict.FAIL:
        return None
    text = Message(
        t"The golden unit failed. {decision.reasons[0].text:t}. Check that it is the right unit, and correctly seated"
    )
    return Reason(GOLDEN_REJECTED, text)


def is_disconnected(decision: Decision) -> bool:
    return any(reason.code in ("dead", "connection", NO_PLAYBACK) for reason in decision.reasons)


def _get_detectors(decision: Decision, judge: Judge | None) -> set[str]:
    """Return the names of the checks, or "judge", that failed the unit.

    Empty for a dead or disconnected unit, as an empty enclosure also fails that way.
    """
    if decision.verdict is not Verdict.FAIL or is_disconnected(decision):
        return set()
    named_codes = {"level", *(check.name for check in decision.checks if not check.passed)}
    detectors = {reason.code if reason.code in named_codes else "judge" for reason in decision.reasons}
    # The judge's reason and the `rub_buzz` check have the same code, so only the score can distinguish them.
    if "rub_buzz" in detectors and judge and decision.score is not None and decision.score >= judge.threshold:
        detectors.add("judge")
    return detectors


def _describe_moved_microphone(evidence: str) -> Reason:
    return Reason(
        MICROPHONE_MOVED, Message(t"The microphone has moved: {evidence:t}. Restore its position, and reseat the unit")
    )


def _subtract_optional(current: float | None, baseline: float | None) -> float | None:
    return None if current is None or baseline is None else current - baseline
