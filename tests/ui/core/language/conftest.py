import pytest

from ui.core.language.loading import apply_language


@pytest.fixture
def chinese(qapp):
    apply_language("zh_CN")
