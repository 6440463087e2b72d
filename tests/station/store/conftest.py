from datetime import timedelta

import pytest

from station.domain.verdict import Label
from station.store.record import get_utc_now
from station.store.takes import TakeFilter
from tests.station.store.factories import RECIPE, make_judge, make_record


@pytest.fixture
def aged_takes(store):
    """Four labelled takes in `store`: two are 40 days old, one is 20 days old, and one is from today."""
    store.register_recipe(RECIPE)
    store.judges.add_judge("small", make_judge(), simulated=False)
    today = get_utc_now()
    for serial, age_days in zip("ABCD", (40, 40, 20, 0), strict=True):
        take = store.takes.add_take(
            make_record(serial, samples=(ord(serial) / 128,)), time=today - timedelta(days=age_days)
        )
        store.label_take(take, Label.GOOD)
    return list(store.takes.find_takes(TakeFilter()))
