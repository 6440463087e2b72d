"""Gauge repeatability and reproducibility, by the analysis of variance of a crossed study."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import product
from math import floor, isfinite, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from station.common.errors import StationError
from station.common.keys import key

POOLING_P_VALUE = 0.25  # an interaction with a higher p-value is pooled with repeatability
ACCEPTABLE_GRR_FRACTION, MARGINAL_GRR_FRACTION = 0.1, 0.3

GaugeReading = tuple[str, str, float | None]  # part, operator, value


class Grade(StrEnum):
    ACCEPTABLE = "acceptable"
    MARGINAL = "marginal"
    UNACCEPTABLE = "unacceptable"


@dataclass(frozen=True)
class AnovaRow:
    """A row of the ANOVA table."""

    degrees_of_freedom: int = field(metadata=key("freedom"))
    sum_of_squares: float = field(metadata=key("squares"))
    f_statistic: float | None = field(default=None, metadata=key("f"))
    p_value: float | None = field(default=None, metadata=key("p"))

    @property
    def mean_square(self) -> float:
        return self.sum_of_squares / self.degrees_of_freedom if self.degrees_of_freedom else 0.0


@dataclass(frozen=True)
class VarianceComponent:
    """One source of variation. Ratios are fractions, not percentages."""

    variance: float = field(metadata=key("variance"))
    sigma: float = field(metadata=key("sigma"))
    contribution: float = field(metadata=key("contribution"))  # of the total variance
    study_variation: float = field(metadata=key("study_share"))  # of the total standard deviation
    tolerance_fraction: float | None = field(metadata=key("tolerance_share"))  # 6 sigma / tolerance


@dataclass(frozen=True)
class GaugeStudy:
    part_count: int = field(metadata=key("parts"))
    operator_count: int = field(metadata=key("operators"))
    trial_count: int = field(metadata=key("trials"))
    # part, operator, interaction, repeatability; only terms in the model
    anova: dict[str, AnovaRow] = field(metadata=key("anova"))
    # gauge, repeatability, reproducibility, operator, interaction, part, total
    components: dict[str, VarianceComponent] = field(metadata=key("components"))
    interaction_p_value: float | None = field(metadata=key("interaction_p"))
    # ndc = floor(sqrt(2) * part sigma / gauge sigma); None if the gauge variance is 0
    distinct_categories: int | None = field(metadata=key("categories"))

    @property
    def grade(self) -> Grade:
        fraction = self.components["gauge"].study_variation
        if fraction < ACCEPTABLE_GRR_FRACTION:
            return Grade.ACCEPTABLE
        return Grade.MARGINAL if fraction <= MARGINAL_GRR_FRACTION else Grade.UNACCEPTABLE


def compute_gauge_study(readings: Iterable[GaugeReading], tolerance: float | None = None) -> GaugeStudy:
    """Return the gauge R&R of a balanced study, in which every operator (or station) measures every part.

    With a single operator, only repeatability is estimated.
    """
    values = _build_crossed_array(readings)
    part_count, operator_count, trial_count = values.shape
    part, operator, interaction, error = _compute_anova_rows(values)
    interaction = _apply_f_test(interaction, error)
    has_interaction = operator_count > 1 and (
        interaction.sum_of_squares > 0 if interaction.p_value is None else interaction.p_value <= POOLING_P_VALUE
    )
    if not has_interaction:
        error = AnovaRow(
            error.degrees_of_freedom + interaction.degrees_of_freedom, error.sum_of_squares + interaction.sum_of_squares
        )
    denominator = interaction if has_interaction else error
    anova = {"part": _apply_f_test(part, denominator), "operator": _apply_f_test(operator, denominator)}
    anova |= {"interaction": interaction} if has_interaction else {}
    anova["repeatability"] = error

    operator_variance = max(operator.mean_square - denominator.mean_square, 0) / (part_count * trial_count)
    interaction_variance = max(denominator.mean_square - error.mean_square, 0) / trial_count
    part_variance = max(part.mean_square - denominator.mean_square, 0) / (operator_count * trial_count)
    gauge_variance = error.mean_square + operator_variance + interaction_variance
    variances = {
        "gauge": gauge_variance,
        "repeatability": error.mean_square,
        "reproducibility": operator_variance + interaction_variance,
        "operator": operator_variance,
        "interaction": interaction_variance,
        "part": part_variance,
        "total": gauge_variance + part_variance,
    }
    return GaugeStudy(
        part_count,
        operator_count,
        trial_count,
        {name: row for name, row in anova.items() if row.degrees_of_freedom},
        {
            name: _build_component(variance, gauge_variance + part_variance, tolerance)
            for name, variance in variances.items()
        },
        interaction.p_value,
        max(floor(sqrt(2 * part_variance / gauge_variance)), 1) if gauge_variance else None,
    )


def _build_crossed_array(readings: Iterable[GaugeReading]) -> NDArray[np.float64]:
    """Validate that the study is balanced, and return its values as (part, operator, trial)."""
    cells: dict[tuple[str, str], list[float]] = defaultdict(list)
    for part, operator, value in readings:
        if value is None or not isfinite(value):
            raise StationError(t"A measurement of part {part} by {operator} has no value. Measure it again.")
        cells[part, operator].append(value)
    parts, operators = (list(dict.fromkeys(cell[axis] for cell in cells)) for axis in (0, 1))
    if len(parts) < 2:
        raise StationError(
            t"A gauge study needs at least two parts, and ten are recommended, but this one has {len(parts)}."
        )
    trial_count = Counter(map(len, cells.values())).most_common(1)[0][0]
    if trial_count < 2:
        raise StationError("A gauge study needs each operator to measure each part at least twice.")
    for part, operator in product(parts, operators):
        if (count := len(cells[part, operator])) != trial_count:
            raise StationError(
                t"The study is unbalanced: {operator} measured part {part} {count} times, where {trial_count} is "
                t"expected. Every operator must measure every part equally often."
            )
    values = np.array([[cells[part, operator] for operator in operators] for part in parts])
    if values.min() == values.max():
        raise StationError("Every measurement has the same value, so gauge variation cannot be estimated.")
    return values


def _compute_anova_rows(values: NDArray[np.float64]) -> list[AnovaRow]:
    """Return the rows for part, operator, interaction and error."""
    part_count, operator_count, trial_count = values.shape
    centred = values - values.mean()
    part, operator, cell = (centred.mean(axis=axes, keepdims=True) for axes in ((1, 2), (0, 2), (2,)))
    effects = (part, operator, cell - part - operator, centred - cell)
    degrees = (
        part_count - 1,
        operator_count - 1,
        (part_count - 1) * (operator_count - 1),
        part_count * operator_count * (trial_count - 1),
    )
    rounding_error = values.size * (1e-13 * np.abs(values).max()) ** 2
    sums = (float((effect**2).mean() * values.size) for effect in effects)
    return [
        AnovaRow(degrees_of_freedom, total if total > rounding_error else 0.0)
        for degrees_of_freedom, total in zip(degrees, sums, strict=True)
    ]


def _apply_f_test(row: AnovaRow, denominator: AnovaRow) -> AnovaRow:
    if not (row.degrees_of_freedom and denominator.mean_square):
        return row
    f_statistic = row.mean_square / denominator.mean_square
    return AnovaRow(
        row.degrees_of_freedom,
        row.sum_of_squares,
        f_statistic,
        float(fdtrc(row.degrees_of_freedom, denominator.degrees_of_freedom, f_statistic)),
    )


def _build_component(variance: float, total: float, tolerance: float | None) -> VarianceComponent:
    sigma, fraction = sqrt(variance), variance / total if total else 0.0
    return VarianceComponent(variance, sigma, fraction, sqrt(fraction), 6 * sigma / tolerance if tolerance else None)
