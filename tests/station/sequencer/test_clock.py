"""Ordering follows the storage sequence when the system clock steps back between units."""

from datetime import timedelta

import pytest

from station.domain.verdict import Label, Verdict
from station.integrations.mes_outbox import Outbox
from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.summaries import query_summary
from station.store.record import get_utc_now
from station.store.takes import TakeFilter
from tests.station.store.factories import make_record


@pytest.fixture
def add_take(store):
    start = get_utc_now()
    return lambda hours, *unit: store.takes.add_take(make_record(*unit), time=start + timedelta(hours=hours))


def count_units(store):
    """Return the counts from QA's cache, which the plant database's sync code fills."""
    with QualityDatabase.from_store(store) as quality:
        quality.ingest_pending()
        return query_summary(quality, UnitFilter(recipe="small", simulated=False))


def test_lists_labels_counts_and_the_mes_keep_their_order(store, add_take):
    outbox = Outbox(store)
    outbox.ensure_initialised()
    takes = [add_take(0, "A", Verdict.FAIL)]
    assert count_units(store).unit_count == 1
    takes += [add_take(-30, "A", Verdict.PASS), add_take(-9000, "B", Verdict.FAIL)]
    store.label_take(takes[2], Label.GOOD)
    assert (
        list(outbox.list_pending())
        == [take.id for take in store.takes.find_takes(TakeFilter())]
        == [take.id for take in takes]
    )
    summary = count_units(store)
    assert (summary.unit_count, summary.yields.passed_after_fail, summary.rates.failed.good_count) == (2, 1, 1)


def test_no_unit_is_skipped_after_an_index_rebuild_reorders_the_takes(store, add_take):
    for hours, serial in ((-9, "A"), (0, "B"), (-2, "C")):
        add_take(hours, serial)
    assert count_units(store).unit_count == 3
    add_take(-4, "D")
    store.index.database.reset_index()
    store.index.sync_with_files()
    assert count_units(store).unit_count == 4
