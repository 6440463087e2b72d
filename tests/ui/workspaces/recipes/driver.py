"""A test driver for the recipe editor."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


class EditorDriver:
    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.window = window
        self.context = window.context
        self.page = window.open_workspace("Recipe")
        self.header, self.draft, self.trial_view = self.page.header, self.page.draft, self.page.trial_view
        self.form = self.page.open_page("sweep")
        self.notices = []
        self.context.notice_posted.connect(self.notices.append)

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def click_button(self, button):
        self.wait_until(lambda: button.isVisible() and button.isEnabled())
        button.click()

    def open_page(self, name):
        self.form = self.page.open_page(name)
        QApplication.processEvents()
        return self.form

    def type_text(self, key, text):
        edit = self.form.get_field(key).edit
        assert edit.isVisible()
        edit.selectAll()
        self.qtbot.keyClick(edit, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(edit, text)

    def toggle_switch(self, key):
        self.click_button(self.form.get_field(key).check_box)

    def get_field_error(self, key):
        label = self.form.get_field(key).error_label
        return label.text() if label.isVisible() else None

    def measure_trial(self):
        self.click_button(self.trial_view.measure_button)
        self.wait_until(lambda: not self.page.trials.is_running)
        return self.page.trials.last_trial

    def save_recipe(self):
        self.click_button(self.header.save_button)
        self.wait_until(lambda: not self.draft.has_unsaved_changes)
        assert (
            self.context.recipe
            == self.context.store.recipes.load_current_recipe(self.draft.recipe.name)
            == self.draft.recipe
        )
        return self.draft.recipe
