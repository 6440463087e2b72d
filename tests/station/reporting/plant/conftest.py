import pytest
from sqlalchemy import create_engine

from station.reporting.database import QualityDatabase
from station.reporting.plant.address import parse_address
from station.reporting.plant.connection import create_plant_engine
from tests.postgres import postgres

__all__ = ["postgres"]


@pytest.fixture(params=["sqlite", "postgresql"])
def quality(request, tmp_path):
    is_local = request.param == "sqlite"
    engine = (
        create_engine(f"sqlite:///{tmp_path}/qa")
        if is_local
        else create_plant_engine(request.getfixturevalue("address"))
    )
    with QualityDatabase(engine) as quality:
        yield quality


@pytest.fixture
def address(postgres):
    return parse_address(postgres.create_database())
