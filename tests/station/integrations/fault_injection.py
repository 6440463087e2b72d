"""Scripted station faults, independent of the detectors."""

from dataclasses import replace

from station.analysis.result import Problem
from station.domain.verdict import Decision, Reason, Verdict, WarningCode
from station.judge.decision import PROBLEM_MESSAGES
from station.sequencer.evaluator import Evaluator

WARNINGS = {code: Reason(code, f"Scripted warning {code}".ljust(130, "x")) for code in WarningCode}
DROPOUT = Decision(Verdict.RETEST, reasons=(Reason(Problem.DROPOUT, PROBLEM_MESSAGES[Problem.DROPOUT]),))


class FaultInjector:
    """Every decision gets `warnings`, and is a retest while `has_dropouts` is set."""

    def __init__(self, monkeypatch):
        self.warnings, self.has_dropouts = (), False
        evaluate_step = Evaluator.evaluate_step

        def evaluate_with_faults(*arguments, **options):
            evaluation = evaluate_step(*arguments, **options)
            decision = DROPOUT if self.has_dropouts else evaluation.decision
            return replace(evaluation, decision=replace(decision, warnings=self.warnings))

        monkeypatch.setattr(Evaluator, "evaluate_step", evaluate_with_faults)
