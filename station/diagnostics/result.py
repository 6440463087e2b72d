"""The result of one diagnostic check."""

from dataclasses import dataclass, field
from enum import StrEnum

from station.common.keys import key


class Severity(StrEnum):
    FAULT = "fault"  # testing is blocked, or data has been lost
    WARNING = "warning"
    OK = "ok"


@dataclass(frozen=True)
class DiagnosticResult:
    severity: Severity = field(metadata=key("state"))
    text: str = field(metadata=key("text"))  # includes the fix, for a fault or warning
    topic: str = field(default="", metadata=key("topic"))


def report_ok(text: str) -> DiagnosticResult:
    return DiagnosticResult(Severity.OK, text)


def report_warning(text: str) -> DiagnosticResult:
    return DiagnosticResult(Severity.WARNING, text)


def report_fault(text: str) -> DiagnosticResult:
    return DiagnosticResult(Severity.FAULT, text)
