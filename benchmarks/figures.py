"""A benchmark's measured figure, and the table of figures."""

import time
from dataclasses import dataclass
from importlib import import_module


@dataclass(frozen=True)
class Figure:
    title: str
    value: float
    unit: str
    target: float | None = None  # upper limit
    peer: tuple[str, float] | None = None  # a reference library's name, and its value in the same run
    note: str = ""

    @property
    def missed(self):
        return self.target is not None and not self.value <= self.target

    def format_cells(self):
        target = verdict = peer = ""
        if self.target is not None:
            target, verdict = self._format_value(self.target), "MISSED" if self.missed else "met"
        if self.peer:
            name, peer_value = self.peer
            peer = f"{self.value / peer_value:.2g} of {name}'s {self._format_value(peer_value)}"
        return self.title, self._format_value(self.value), target, verdict, "; ".join(filter(None, (peer, self.note)))

    def _format_value(self, value):
        format_spec = ",.0f" if abs(value) >= 100 else ".3g" if abs(value) >= 10 else ".2g"
        return f"{value:{format_spec}} {self.unit}"


def collect_figures(name, workspace):
    """Run the benchmark `name` and return its figures. A spawned process could not import this from `__main__`."""
    return list(import_module(f"benchmarks.{name}").measure_figures(workspace))


def format_table(figures):
    """Return the figures as a Markdown table."""
    rows = [("Benchmark", "Figure", "Target", "", "Notes"), *(figure.format_cells() for figure in figures)]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    widths[-1] = len("Notes")  # one long note must not make every line wrap
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |" for row in rows)


def measure_seconds(job, *arguments, clock=time.perf_counter):
    start_s = clock()
    job(*arguments)
    return clock() - start_s
