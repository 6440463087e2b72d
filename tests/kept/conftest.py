import shutil

import pytest

from tests.kept.make import STORES
from tests.ui.cli.conftest import buzzline

__all__ = ["buzzline"]


@pytest.fixture
def kept(tmp_path):
    """A copy of a reference store that contains every kind of file."""
    return shutil.copytree(STORES / "0.2.0", tmp_path / "kept")
