"""Stores units with a known response."""

import numpy as np

from station.analysis.result import Analysis, Curve
from station.domain.take import Take
from station.domain.verdict import Decision, Verdict
from station.store.record import RecordMetadata
from tests.station.store.factories import RECIPE, build_single_step_record

HZ = np.array([100.0, 500.0, 1000.0, 4000.0, 8000.0])


def add_unit(
    store, serial, db=0.0, verdict=Verdict.PASS, *, grade=None, unit="dB SPL", recipe=RECIPE, hz=HZ, **metadata
):
    """Store a test whose response is 90 dB plus `db`, a number or one for each of `hz`."""
    analysis = Analysis(curves={"response": Curve(hz, np.full(hz.size, 90.0) + db, unit)}, maps={}, delay_s=0.01)
    take = Take(48_000, np.random.default_rng().random(2, np.float32))  # each test has its own audio digest
    return store.takes.add_take(
        build_single_step_record(
            RecordMetadata(serial=serial, **metadata), recipe, take, None, analysis, Decision(verdict, grade=grade)
        )
    )
