"""Logit arithmetic and formatting for scores, which cluster near 0 and 1."""

import math

SCORE_EPSILON = 1e-15  # minimum distance from 0 and 1


def compute_logit(score: float) -> float:
    """Return ln(p / (1 - p)), where p is `score` clamped to SCORE_EPSILON from 0 and 1."""
    clamped = min(max(score, SCORE_EPSILON), 1 - SCORE_EPSILON)
    return math.log(clamped / (1 - clamped))


def format_score(score: float) -> str:
    """Format `score` with two significant digits of its distance from 0 or 1, up to six decimals."""
    distance_to_bound = max(min(score, 1 - score), SCORE_EPSILON)
    return f"{score:.{min(1 - math.floor(math.log10(distance_to_bound)), 6)}f}"


def shift_score(score: float, offset_logits: float) -> float:
    """Return sigmoid(logit(score) + offset_logits)."""
    return 1 / (1 + math.exp(-compute_logit(score) - offset_logits))
