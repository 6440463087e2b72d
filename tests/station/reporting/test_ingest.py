import random
import shutil
import sqlite3
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import create_engine, select

from station.common import sqlite
from station.common.errors import CancelledError, StationError
from station.domain.verdict import Label, Verdict
from station.reporting import database, ingest, summaries
from station.reporting.database import CACHE_FILE, QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.schema import takes, tallies
from station.store.store import Store
from tests.station.reporting.history_builder import HistoryBuilder
from tests.station.store.factories import make_record

ALL_UNITS = UnitFilter("small")


def dump_tables(engine):
    with engine.connect() as connection:
        sums = [(*row[:-2], round(row.total, 6), round(row.squares, 6)) for row in connection.execute(select(tallies))]
        return sorted(sums), connection.execute(select(takes).order_by(takes.c.id)).all()


def count_units(store):
    with QualityDatabase.from_store(store) as quality:
        quality.ingest_pending()
        return summaries.query_summary(quality, ALL_UNITS).unit_count


@settings(max_examples=6)
@given(st.integers())
def test_incremental_ingest_equals_batch_ingest(seed):
    rng, created_takes = random.Random(seed), []
    incremental_engine, batch_engine = create_engine("sqlite://"), create_engine("sqlite://")
    with (
        tempfile.TemporaryDirectory() as directory,
        Store(Path(directory, "a")) as store_a,
        Store(Path(directory, "b")) as store_b,
    ):
        histories = {"A": HistoryBuilder(store_a), "B": HistoryBuilder(store_b)}
        for step in range(40):
            name, history = rng.choice(list(histories.items()))
            overrides = {"station": name, "score": rng.random(), "values": {"fs_hz": (rng.gauss(9, 1), 8, 10)}}
            created_takes.append(
                (history, history.add_test(str(rng.randrange(6)), rng.choice(list(Verdict)).value, **overrides))
            )
            owner, take = rng.choice(created_takes)
            owner.add_label(take, rng.choice(["good", "bad", None]), rng.choice("xy"))
            if step % 5 == 4:
                history.write_pending()
                ingest.ingest_store(history.store, incremental_engine)
        for history in histories.values():
            history.write_pending()
            ingest.ingest_store(history.store, incremental_engine)
        for store in (store_b, store_a):
            ingest.ingest_store(store, batch_engine)
            assert ingest.ingest_store(store, batch_engine) == 0
    assert dump_tables(incremental_engine) == dump_tables(batch_engine)


def test_interrupted_ingest_resumes_from_cursor(history, monkeypatch):
    def cancel_ingest(done, total):
        raise CancelledError

    monkeypatch.setattr(ingest, "BATCH_SIZE", 4)
    for index in range(10):
        history.add_test(str(index))
    history.write_pending()
    engine = create_engine("sqlite://")
    with pytest.raises(CancelledError):
        ingest.ingest_store(history.store, engine, cancel_ingest)
    assert ingest.ingest_store(history.store, engine) == 6
    assert summaries.query_summary(QualityDatabase(engine), ALL_UNITS).unit_count == 10


def test_ingest_after_restore_neither_loses_nor_duplicates_rows(tmp_path):
    engine, root = create_engine("sqlite://"), tmp_path / "store"
    with Store(root) as store:
        first = store.takes.add_take(make_record("1"))
    shutil.copytree(root, tmp_path / "backup")
    with Store(root) as store:
        store.takes.add_take(make_record("2"))
        store.label_take(first, Label.GOOD)
        ingest.ingest_store(store, engine)
    shutil.rmtree(root)
    (tmp_path / "backup").rename(root)
    (root / "index.sqlite").unlink()
    with Store(root) as store:
        store.takes.add_take(make_record("3"))
        store.label_take(first, Label.BAD)
        assert ingest.ingest_store(store, engine) == 2
    summary = summaries.query_summary(QualityDatabase(engine), ALL_UNITS)
    assert (summary.unit_count, summary.rates.misses) == (3, 1)


def test_corrupt_cache_is_rebuilt(store):
    store.takes.add_take(make_record("1"))
    (store.root / CACHE_FILE).write_bytes(b"not a database" * 1000)
    assert count_units(store) == 1


def test_corrupt_cache_page_is_reported_once(store):
    store.takes.add_take(make_record("1"))
    count_units(store)
    path = store.root / CACHE_FILE
    connection = sqlite3.connect(path)
    (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'qa_tallies'").fetchone()
    connection.close()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(StationError, match="no data is lost"):
        count_units(store)
    assert count_units(store) == 1


@pytest.mark.parametrize("cached", [False, True])
@pytest.mark.parametrize("pragma", ["query_only = 1", "max_page_count = 1"])
def test_a_store_that_is_read_only_or_full_still_reports(history, monkeypatch, pragma, cached):
    def open_limited(path, *options, connect=sqlite.open_connection):
        connection = connect(path, *options)
        if path == history.store.root / database.CACHE_FILE:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    history.add_test("first")
    history.write_pending()
    if cached:
        count_units(history.store)
    for index in range(100):
        history.add_test(str(index))
    history.write_pending()
    monkeypatch.setattr(sqlite, "open_connection", open_limited)
    assert count_units(history.store) == 101
