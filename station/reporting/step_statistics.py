"""Counts of units by step and by grade."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.step_rows import StepMetric
from station.reporting.tallies import sum_tallies
from station.reporting.topics import Topic


@dataclass(frozen=True)
class StepSummary:
    name: str
    counts: dict[StepMetric, int]

    @property
    def fail_fraction(self) -> float | None:
        """The fraction of the units that reached the step."""
        reached_count = self.counts[StepMetric.REACHED]
        return self.counts[StepMetric.FAILED] / reached_count if reached_count else None


def query_step_summaries(quality: QualityDatabase, unit_filter: UnitFilter) -> list[StepSummary]:
    """Return every step in playing order, whichever the filter selects. A one-step recipe has none."""
    counts: dict[str, dict[StepMetric, int]] = defaultdict(lambda: dict.fromkeys(StepMetric, 0))
    indices: Counter[str] = Counter()
    for (name, metric, index), count, *_ in sum_tallies(quality, unit_filter, Topic.STEP):
        counts[name][StepMetric(metric)] += count
        indices[name] = max(indices[name], index)  # a repeated take holds only its own step, at index 0
    return [StepSummary(name, counts[name]) for name in sorted(counts, key=lambda name: (indices[name], name))]


def query_grade_counts(quality: QualityDatabase, unit_filter: UnitFilter) -> dict[str, int]:
    """Return the number of passed units of each grade, in alphabetical order."""
    return dict(sorted((entry.name[0], entry.number) for entry in sum_tallies(quality, unit_filter, Topic.GRADE)))
