"""Scoring the steps of stored takes with several judges."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from station.analysis.result import Floats
from station.common.errors import StationError
from station.common.parallel import ProgressCallback, map_in_order
from station.domain.step import Step
from station.judge.core.model import Judge
from station.store.analysis_loader import load_analysis
from station.store.record import StoredTake
from station.training.unit_scores import (
    compute_score,
    get_absent_step_score,
)

SCORING_DURATION_S = 0.005  # approximate time to score one take


def look_up_scores(takes: Sequence[StoredTake], step: Step, scores_by_take: Mapping[str, float]) -> Floats:
    """Return each take's score in `step` from `scores_by_take`, or else that of an absent step."""
    return np.array([scores_by_take.get(take.id, get_absent_step_score(take, step)) for take in takes], float)


def score_takes(
    takes: Sequence[StoredTake],
    step_judges: Sequence[tuple[Step, Judge]],
    held_out_by_judge: Sequence[dict[str, float]],
    on_progress: ProgressCallback | None,
) -> Floats:
    """Return scores as (judge, take); NaN where the take is unreadable or lacks the step, or the verdict is RETEST."""
    steps, judges = zip(*step_judges, strict=True)
    scores = np.array([look_up_scores(takes, *pair) for pair in zip(steps, held_out_by_judge, strict=True)])
    step_indices_by_row = [
        {
            row: step_index
            for row, step in enumerate(steps)
            if take.id not in held_out_by_judge[row] and (step_index := take.find_step_index(step)) is not None
        }
        for take in takes
    ]
    indices = [index for index, step_indices in enumerate(step_indices_by_row) if step_indices]
    jobs = ((takes[index].path, step_indices_by_row[index]) for index in indices)
    item_duration_s = SCORING_DURATION_S * len({step.name for step in steps})
    results = map_in_order(
        partial(_score_take_file, judges), jobs, len(indices), on_progress, item_duration_s=item_duration_s
    )
    for index, result in zip(indices, results, strict=True):
        if not isinstance(result, StationError):
            scores[list(step_indices_by_row[index]), index] = result
    return scores


def _score_take_file(judges: Sequence[Judge], job: tuple[Path, dict[int, int]]) -> list[float]:
    """`job` has the take's path, and the index of the step to score for each index into `judges`."""
    path, step_indices = job
    analyses = {step_index: load_analysis(path, step_index) for step_index in set(step_indices.values())}
    return [compute_score(analyses[step_index], judges[row]) for row, step_index in step_indices.items()]
