"""A new store with roles has no selectable recipe."""

import pytest

from station.domain.verdict import Verdict
from station.store.store import Store
from station.store.user_registry import Role
from tests.station.store.fast_pin_hashing import fast_pin_hashing  # noqa: F401
from tests.ui.users.test_sign_in import PIN, sign_in
from tests.ui.workspaces.operator.driver import OperatorDriver
from tests.ui.workspaces.recipes.driver import EditorDriver
from ui.widgets.status_icons import Status


@pytest.fixture
def window_store(tmp_path):
    with Store(tmp_path / "store") as store:
        store.users.add_user("Eng", Role.ENGINEER, PIN)
        yield store


def test_panel_prompts_for_a_recipe_and_testing_starts_once_it_is_saved(qtbot, open_window):
    operator = OperatorDriver(qtbot, open_window(recipe=None))
    assert "An engineer must sign in and save one in the Recipe tab" in operator.banner.message
    sign_in(operator, "Eng")
    operator.context.workspace_requested.emit("Recipe")
    editor = EditorDriver(qtbot, operator.window)
    editor.click_button(editor.page.welcome.buttons["phone-quick"])
    editor.type_text("name", "first")
    editor.save_recipe()
    operator.context.workspace_requested.emit("Test")
    operator.wait_for_sign(Status.READY)
    operator.context.controller_adapter.controller.paced = False
    assert operator.run_test("GOOD-1").sign is Verdict.UNJUDGED
