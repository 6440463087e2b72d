"""Error rate estimates, tested against closed forms and simulated lines with known true rates."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from station.reporting.rates import compute_error_rates
from station.reporting.unit_counting import UnitOutcome
from station.sequencer.audit_sampling import REJECT_AUDIT_RATE


def make_pass(label=None, rate=0.01, is_sampled=False, is_in_queue_order=False):
    return UnitOutcome("pass", label, rate, is_sampled, is_in_queue_order)


def make_fail(label=None, is_sampled=False, is_in_queue_order=False):
    return UnitOutcome("fail", label, REJECT_AUDIT_RATE, is_sampled, is_in_queue_order)


REJECTS = {make_fail("good"): 10, make_fail("bad"): 90}


@pytest.mark.parametrize("misses", [0, 3])
def test_fully_labelled_line_gives_clopper_pearson_intervals(misses):
    rates = compute_error_rates(REJECTS | {make_pass("good"): 890, make_pass("bad"): misses})
    expected = {
        "false_alarm_rate": (10, 900),
        "miss_rate": (misses, 90 + misses),
        "paper_false_alarm_rate": (10, 990 + misses),
        "paper_miss_rate": (misses, 990 + misses),
    }
    for name, (count, total) in expected.items():
        rate = getattr(rates, name)
        assert (rate.estimate, rate.lower, rate.upper) == pytest.approx(
            (count / total, *binomtest(count, total).proportion_ci())
        )
    assert (rates.false_alarms, rates.misses, rates.advice) == (10, misses, ())


def test_labelled_rejects_alone_give_required_audits_but_no_miss_rate():
    rates = compute_error_rates(REJECTS | {make_pass(): 9900, make_pass(is_sampled=True): 100})
    assert rates.miss_rate is rates.paper_miss_rate is None
    assert rates.paper_false_alarm_rate.estimate == pytest.approx(10 / 10_100)
    required_audits = rates.required_audits
    rates_after_audits = compute_error_rates(
        REJECTS | {make_pass(rate=0.37): 10_000 - required_audits, make_pass("good", 0.37, True): required_audits}
    )
    assert rates_after_audits.miss_rate.upper == pytest.approx(0.1, abs=0.01)


def test_labelled_rejects_alone_give_false_alarm_rate_with_assumption():
    rates = compute_error_rates(REJECTS | {make_pass(): 9990})
    rate, all_good, ten_percent_bad = rates.false_alarm_rate, binomtest(10, 10_000), binomtest(10, 10 + 8991)
    expected = 10 / 10_000, all_good.proportion_ci().low, ten_percent_bad.proportion_ci().high
    assert (rate.estimate, rate.lower, rate.upper) == pytest.approx(expected)
    assert any("assumes that unverified passes are good" in sentence for sentence in rates.advice)
    assert compute_error_rates({make_pass(): 9990}).false_alarm_rate is None


@pytest.mark.parametrize(("defect_rate", "miss_rate"), [(0.04, 0.9), (0.5, 0.4)])
def test_unaudited_false_alarm_interval_covers_true_rate_of_poor_judge(defect_rate, miss_rate):
    rng, simulated_line = (
        np.random.default_rng(6),
        SimulatedLine(((50_000, 0, miss_rate),), defect_rate, false_alarm_rate=0.05),
    )
    runs = [
        (compute_error_rates(observed).false_alarm_rate, truth)
        for observed, truth in (simulated_line.simulate_outcomes(rng) for _ in range(200))
    ]
    assert np.mean([rate.lower <= truth["false_alarm_rate"] <= rate.upper for rate, truth in runs]) >= 0.95


def test_audits_are_weighted_by_inverse_sampling_rate():
    early = {make_pass(): 9900, make_pass("good", is_sampled=True): 99, make_pass("bad", is_sampled=True): 1}
    late = {make_pass(rate=0.1): 900, make_pass("good", 0.1, True): 98, make_pass("bad", 0.1, True): 2}
    assert compute_error_rates(REJECTS | early | late).miss_rate.estimate == pytest.approx(120 / 210)


def test_manually_selected_units_are_not_extrapolated():
    audits = {make_pass("good", is_sampled=True): 99, make_pass("bad", is_sampled=True): 1}
    audits_only = compute_error_rates(REJECTS | audits | {make_pass(): 9900})
    with_manual_labels = compute_error_rates(
        REJECTS | audits | {make_pass(): 9850, make_pass("bad"): 40, make_pass("good"): 10}
    )
    assert with_manual_labels.miss_rate.estimate == audits_only.miss_rate.estimate
    assert with_manual_labels.miss_rate.lower > audits_only.miss_rate.lower
    assert (
        compute_error_rates(REJECTS | {make_pass(): 150, make_pass("bad"): 5, make_pass("good"): 45}).miss_rate is None
    )
    assert (
        compute_error_rates({make_pass("good"): 900, make_fail("good"): 20, make_fail(): 80}).false_alarm_rate is None
    )


def test_unlabelled_units_widen_interval_to_worst_case():
    rate = compute_error_rates(REJECTS | {make_pass("good"): 195, make_pass(): 5}).miss_rate
    assert (rate.estimate, rate.upper) == pytest.approx((0, binomtest(5, 95).proportion_ci().high))


outcomes = st.builds(
    lambda verdict, label, rate, is_sampled, is_in_queue_order: UnitOutcome(
        verdict, label, rate, is_sampled and rate > 0, is_sampled and is_in_queue_order
    ),
    st.sampled_from(["pass", "fail", "retest"]),
    st.sampled_from(["good", "bad", None]),
    st.sampled_from([0, 0.01, 0.5, 1]),
    st.booleans(),
    st.booleans(),
)


@given(st.dictionaries(outcomes, st.sampled_from([0, 1, 12, 300, 10**6]), max_size=12))
def test_any_labels_give_valid_rate_or_none(counts):
    rates = compute_error_rates(counts)
    for rate in (rates.false_alarm_rate, rates.miss_rate, rates.paper_false_alarm_rate, rates.paper_miss_rate):
        assert rate is None or 0 <= rate.lower <= rate.estimate <= rate.upper <= 1


@dataclass(frozen=True)
class SimulatedLine:
    periods: tuple = ((20_000, 0.02, 0.1),)  # units, audit rate, miss rate
    defect_rate: float = 0.04
    false_alarm_rate: float = 0.01
    queue_labelled_fraction: float = 1.0
    manual_label_probabilities: tuple = (0.0, 0.0)  # of manually labelling a wrong and a correct verdict
    all_rejects_labelled: bool = True

    def simulate_outcomes(self, rng):
        """Return the outcome counts that the station would observe, and the true rates."""
        observed, truth = Counter(), Counter()
        for unit_count, audit_rate, miss_rate in self.periods:
            bad = rng.binomial(unit_count, self.defect_rate)
            missed, false_alarms = rng.binomial(bad, miss_rate), rng.binomial(unit_count - bad, self.false_alarm_rate)
            cells = {("pass", "bad"): missed, ("fail", "bad"): bad - missed}
            cells |= {("fail", "good"): false_alarms, ("pass", "good"): unit_count - bad - false_alarms}
            truth.update(cells)
            for (verdict, label), count in cells.items():
                rate = audit_rate if verdict == "pass" else REJECT_AUDIT_RATE
                manual_probability = self.manual_label_probabilities[(verdict == "pass") == (label == "good")]
                manual_probability = 1 if verdict == "fail" and self.all_rejects_labelled else manual_probability
                sampled_count = rng.binomial(count, rate)
                for is_sampled, group_count in ((True, sampled_count), (False, count - sampled_count)):
                    manual_count = rng.binomial(group_count, manual_probability)
                    queue_labelled_count = rng.binomial(
                        group_count - manual_count, self.queue_labelled_fraction * is_sampled
                    )
                    observed[UnitOutcome(verdict, label, rate, is_sampled, False)] += manual_count
                    observed[UnitOutcome(verdict, label, rate, is_sampled, True)] += queue_labelled_count
                    observed[UnitOutcome(verdict, None, rate, is_sampled, False)] += (
                        group_count - manual_count - queue_labelled_count
                    )
        return +observed, {
            "false_alarm_rate": truth["fail", "good"] / (truth["fail", "good"] + truth["pass", "good"]),
            "miss_rate": truth["pass", "bad"] / (truth["pass", "bad"] + truth["fail", "bad"]),
        }


SIMULATED_LINES = {
    "rare misses": SimulatedLine(((20_000, 0.01, 0.02),)),
    "many misses": SimulatedLine(((200_000, 0.05, 0.2),)),
    "a small line": SimulatedLine(((400, 0.2, 0.2),), defect_rate=0.1),
    "a rate that changes with the judge": SimulatedLine(((30_000, 0.005, 0.3), (10_000, 0.2, 0.02))),
    "half of the queue unlabelled": SimulatedLine(((100_000, 0.03, 0.2),), queue_labelled_fraction=0.5),
    "suspect units labelled first": SimulatedLine(
        ((100_000, 0.03, 0.2),), queue_labelled_fraction=0.4, manual_label_probabilities=(0.6, 0.02)
    ),
    "rejects partly labelled": SimulatedLine(
        ((100_000, 0.03, 0.2),),
        queue_labelled_fraction=0.7,
        manual_label_probabilities=(0.5, 0.05),
        all_rejects_labelled=False,
    ),
    "every unit sampled": SimulatedLine(
        ((5000, 1.0, 0.2),), queue_labelled_fraction=0.3, manual_label_probabilities=(0.5, 0.01)
    ),
}


@pytest.mark.parametrize("name", SIMULATED_LINES)
def test_intervals_cover_true_rates(name):
    rng = np.random.default_rng(5)
    runs = [
        (compute_error_rates(observed), truth)
        for observed, truth in (SIMULATED_LINES[name].simulate_outcomes(rng) for _ in range(500))
    ]
    for key in ("false_alarm_rate", "miss_rate"):
        pairs = [(getattr(rates, key), truth[key]) for rates, truth in runs]
        coverage = np.mean([rate.lower <= true_rate <= rate.upper for rate, true_rate in pairs])
        estimates, truths = np.array([(rate.estimate, true_rate) for rate, true_rate in pairs]).T
        width = np.median([rate.upper - rate.lower for rate, _ in pairs])
        print(
            f"{name}, {key}: covered {coverage:.1%}, mean {estimates.mean():.4f} for {truths.mean():.4f}, {width:.3f}"
        )
        assert coverage >= 0.94
        assert estimates.mean() == pytest.approx(truths.mean(), rel=0.15, abs=0.005)
        assert width < 0.6
