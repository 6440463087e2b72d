"""A decision as attributes of a measurement file, which are also columns of the index."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from station.common.keys import from_dict, to_dict
from station.domain.step import SWEEP_STEP_NAME
from station.domain.verdict import CheckResult, Decision, StepResult, Verdict, deserialize_reason, serialize_reason

DECISION_KEYS = ("verdict", "score", "reasons", "defect", "noise")  # stored for the shadow judge too
RUN_KEYS = ("checks", "grade", "steps", "skipped_steps")


def encode_decision(decision: Decision | None, prefix: str = "") -> dict[str, Any]:
    """Return the values of DECISION_KEYS, with `prefix` before each key."""
    if decision is None:
        return {prefix + key: None for key in DECISION_KEYS}
    values = _serialize_decision(decision)
    return {prefix + key: value for key, value in (values | {"reasons": _dump_json(values["reasons"])}).items()}


def encode_checks(decision: Decision) -> str:
    return json.dumps([to_dict(check) | {"margin": check.margin} for check in decision.checks])


def encode_run(decision: Decision) -> dict[str, Any]:
    """Return the values of RUN_KEYS."""
    steps = [
        {
            "name": step.name,
            "stimulus": step.stimulus,
            "attempt": step.attempt,
            "problems": step.problems,
            "grade": step.decision.grade,
            **_serialize_decision(step.decision),
        }
        for step in decision.steps
    ]
    return {
        "checks": encode_checks(decision),
        "grade": decision.grade,
        "steps": _dump_json(steps),
        "skipped_steps": _dump_json(decision.skipped_steps) if decision.skipped_steps else None,
    }


def decode_decision(header: Mapping[Any, Any], prefix: str = "") -> Decision:
    """Return the decision without its steps."""
    values = {key: header[prefix + key] for key in DECISION_KEYS}
    checks = tuple(
        from_dict(CheckResult, {key: check[key] for key in check if key != "margin"})
        for check in json.loads(header["checks"] or "[]")
    )
    return _deserialize_decision(values | {"reasons": json.loads(values["reasons"])}, checks)


def decode_run(header: Mapping[Any, Any]) -> Decision:
    """Return the decision with its steps. A record of format 1 is one sweep."""
    decision = decode_decision(header)
    if not header.get("steps"):
        problems = tuple(header["problems"].split())
        return replace(
            decision, steps=(StepResult(SWEEP_STEP_NAME, header["sweep"], decision, header["attempt"], problems),)
        )
    steps = tuple(
        StepResult(
            step["name"],
            step["stimulus"],
            _deserialize_decision(
                step, tuple(check for check in decision.checks if check.step in (None, step["name"]))
            ),
            step["attempt"],
            tuple(step["problems"]),
        )
        for step in json.loads(header["steps"])
    )
    skipped_steps = tuple(json.loads(header["skipped_steps"] or "[]"))
    return replace(decision, grade=header["grade"], steps=steps, skipped_steps=skipped_steps)


def _serialize_decision(decision: Decision) -> dict[str, Any]:
    return {
        "verdict": decision.verdict.value,
        "score": None if decision.score is None else float(decision.score),
        "reasons": [serialize_reason(reason) for reason in decision.reasons],
        "defect": decision.defect and str(decision.defect),
        "noise": decision.noise,
    }


def _deserialize_decision(values: Mapping[str, Any], checks: tuple[CheckResult, ...]) -> Decision:
    reasons = tuple(map(deserialize_reason, values["reasons"]))
    return Decision(
        Verdict(values["verdict"]),
        values["score"],
        reasons,
        values["defect"],
        checks,
        values["noise"],
        grade=values.get("grade"),
    )


def _dump_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=float)
