"""A request to test a unit again supersedes its stored result, even if the new test never gives one.

The journal records the request before anything is played, so the result stays superseded after a crash.
"""

from station.store.journal import Event
from station.store.record import Purpose, StoredTake
from station.store.store import Store
from station.store.takes import TakeFilter

RESULT_SUPERSEDED = "result_superseded"  # event kind; the subject is the take's id


def find_latest_result(store: Store, serial: str, *, simulated: bool) -> StoredTake | None:
    return store.takes.find_latest_take(
        TakeFilter(serial=serial, simulated=simulated, purpose=Purpose.TESTED, repeated=False)
    )


def find_superseding_event(store: Store, take: StoredTake) -> Event | None:
    return store.events.find_latest_event(take.id, [RESULT_SUPERSEDED])


def supersede_result(store: Store, take: StoredTake, **details: str) -> None:
    """Record that `take` is superseded, unless it already is with equal `details`.

    `details` describe why the new test gave no result.
    """
    event = find_superseding_event(store, take)
    if event is None or event.details != details:
        store.events.log_event(RESULT_SUPERSEDED, take.id, **details)
