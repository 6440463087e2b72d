"""Builds test histories directly in a store's index, which is all that the quality database reads."""

import json
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from station.store.journal import Event
from station.store.record import format_timestamp, generate_take_id, get_take_directory
from tests.station.store.factories import make_record

START_TIME = datetime(2026, 3, 2, 12, tzinfo=UTC)
HEADER = make_record().header | {"station": "A", "judge_version": 1, "previous": None}


class HistoryBuilder:
    def __init__(self, store):
        self.store, self.sequence, self.time = store, 0, START_TIME
        self._rows, self._events = defaultdict(dict), []

    def add_test(self, serial, verdict="pass", *, time=None, codes=(), values=None, **overrides):
        self.sequence, self.time = self.sequence + 1, time or self.time + timedelta(seconds=10)
        take = generate_take_id(self.time)
        row = {"id": take, "sequence": self.sequence, "time": format_timestamp(self.time), "audio_digest": take}
        row |= {
            "serial": serial,
            "verdict": verdict,
            "reasons": json.dumps([{"code": code, "text": code} for code in codes]),
        }
        row["checks"] = json.dumps(
            [_build_check(name, *value_and_limits) for name, value_and_limits in (values or {}).items()]
        )
        self._rows[get_take_directory(take)][take] = HEADER | row | overrides
        return take

    def add_label(self, take, label, user_name="first", defect=None, **overrides):
        self.add_event("label", take, user_name, label=label, defect=defect, **overrides)

    def add_event(self, kind, subject, user_name="first", **details):
        self._events.append(Event(kind, subject, details, user_name, self.time, "A"))

    def write_pending(self):
        for directory, rows in self._rows.items():
            self.store.index.apply_results(directory, rows)
        self.store.events.add_events(self._events)
        self._rows, self._events = defaultdict(dict), []


def _build_check(name, value, lower, upper):
    limits = {"low": lower, "high": upper, "margin": min(value - lower, upper - value)}
    return {"name": name, "value": value, "unit": "Hz", "hz": None, "start_hz": None, "stop_hz": None} | limits
