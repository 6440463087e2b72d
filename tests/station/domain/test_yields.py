import random
from datetime import datetime, timedelta

import pytest

from station.domain.shifts import find_shift_start, read_shifts
from station.domain.verdict import Verdict
from station.domain.yields import summarise_unit
from station.reporting import summaries
from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from station.store.record import Purpose
from tests.station.reporting.history_builder import HistoryBuilder
from tests.station.store.factories import make_record

START = datetime(2026, 3, 2, 6).astimezone()


@pytest.mark.parametrize(
    ("verdicts", "first_index", "expected"),
    [
        ("pass", 0, ("pass", "pass", False, False)),
        ("pass retest", 0, ("pass", "pass", True, False)),
        ("retest fail pass", 0, ("retest", "pass", True, True)),
        ("pass fail retest", 0, ("pass", "fail", True, True)),
        ("unjudged pass unjudged", 1, ("pass", "pass", False, False)),
        ("unjudged retest", 0, ("unjudged", "unjudged", True, False)),
        ("retest", 0, ("retest", "retest", False, False)),
    ],
)
def test_unit_result_follows_the_documented_rules(verdicts, first_index, expected):
    assert summarise_unit(verdicts.split()) == (first_index, expected)


def test_an_invalid_measurement_after_a_pass_does_not_lower_the_operators_yield(store):
    for serial, verdict in (("A", Verdict.PASS), ("B", Verdict.PASS), ("B", Verdict.RETEST)):
        store.takes.add_take(make_record(serial, verdict))
    assert store.takes.count_verdicts("small", START, simulated=False).final == 1


@pytest.mark.parametrize("seed", range(3))
def test_operator_and_qa_yields_agree_in_every_shift(store, seed):
    rng, history, shifts = random.Random(seed), HistoryBuilder(store), read_shifts(store.root)
    last_takes = {}
    with QualityDatabase.from_store(store) as quality:
        for shift_index, shift in enumerate(shifts):
            for test_index in range(200):
                # Units recur within a shift and across shifts, in either letter case.
                serial = f"{rng.choice('aAäÄ')}{rng.randrange(30 * (shift_index + 1))}"
                simulated, moment = rng.random() < 0.1, START + timedelta(hours=8 * shift_index, minutes=2 * test_index)
                last_takes[serial.upper(), simulated] = history.add_test(
                    serial,
                    rng.choice(list(Verdict)).value,
                    time=moment,
                    previous=last_takes.get((serial.upper(), simulated)),
                    simulated=simulated,
                    repeated=rng.random() < 0.1,
                    purpose=rng.choice([Purpose.TESTED] * 20 + list(Purpose)).value,
                )
            history.write_pending()
            quality.ingest_pending()
            day = shift.get_production_date(moment)
            expected = summaries.query_summary(quality, UnitFilter("small", since=day, until=day, shift=shift)).yields
            assert store.takes.count_verdicts("small", find_shift_start(shifts, moment), simulated=False) == expected
            assert 0 < expected.passed < expected.judged
