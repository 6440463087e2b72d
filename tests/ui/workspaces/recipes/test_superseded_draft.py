from station.recipe_editing.saving import save_recipe
from tests.station.checks.rig import copy_recipe
from tests.ui.workspaces.recipes.driver import EditorDriver


def test_saving_a_draft_keeps_limits_that_were_saved_meanwhile(qtbot, open_window, window_store, quick_recipe):
    editor = EditorDriver(qtbot, open_window())
    editor.open_page("line")
    editor.type_text("serials.pattern", "SN#{4}")
    limited = copy_recipe(quick_recipe, checks={"thd": {"upper": [[200, -20], [2000, -20]]}})
    save_recipe(window_store, limited)
    editor.click_button(editor.header.save_button)
    assert "Version 2 was saved meanwhile" in editor.notices[-1]
    assert window_store.recipes.list_versions("quick") == [1, 2]
    saved = editor.save_recipe()
    assert (saved.checks, saved.serials.pattern) == (limited.checks, "SN#{4}")
