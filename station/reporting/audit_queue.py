"""An appraiser's progress through the audit queue."""

from station.domain.verdict import Label
from station.reporting.listing import TestRow


class AuditQueue:
    """The units to audit. They are labelled in queue order, because manual selection would bias the sample."""

    def __init__(self) -> None:
        self.tests: list[TestRow] = []
        self.labels: dict[str, Label | None] = {}  # by take ID, since `load_tests` was called
        self.skipped_ids: set[str] = set()  # takes that cannot be opened

    @property
    def pending_count(self) -> int:
        return len(self.tests) - sum(map(bool, self.labels.values()))

    def load_tests(self, tests: list[TestRow]) -> None:
        """Replace the queue with `tests`, with the skipped ones last."""
        self.tests, self.labels = sorted(tests, key=lambda test: test.id in self.skipped_ids), {}

    def is_reachable(self, index: int) -> bool:
        """Return whether every unit before `index` is labelled or skipped."""
        return all(self.labels.get(test.id) or test.id in self.skipped_ids for test in self.tests[:index])
