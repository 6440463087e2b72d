import pytest

from station.reporting.database import QualityDatabase
from tests.station.reporting.history_builder import HistoryBuilder


@pytest.fixture
def history(store):
    return HistoryBuilder(store)


@pytest.fixture
def load_quality(history):
    """A function that saves the history, ingests it and returns the quality database."""
    with QualityDatabase.from_store(history.store) as quality:

        def ingest_history():
            history.write_pending()
            quality.ingest_pending()
            return quality

        yield ingest_history
