import pytest

from tests.ui.workspaces.recipes.driver import EditorDriver


@pytest.fixture
def editor(qtbot, open_window):
    return EditorDriver(qtbot, open_window())
