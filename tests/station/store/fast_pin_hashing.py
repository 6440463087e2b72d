"""A fixture that lowers the scrypt cost, so that tests can sign in quickly."""

import pytest


@pytest.fixture(autouse=True)
def fast_pin_hashing(monkeypatch):
    monkeypatch.setattr("station.store.user_registry.SCRYPT_COST", 16)
