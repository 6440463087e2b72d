"""The top bar's language selector."""

from functools import partial

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QMenu, QPushButton

from station.common.errors import StationError
from ui.core.language.catalogue import LANGUAGE_NAMES
from ui.core.language.messages import get_current_language, translate
from ui.core.language.setting import save_language
from ui.session.context import WindowContext

REOPEN_EXIT_CODE = 75  # the event loop's exit code after a language change: the window is rebuilt


class LanguageSwitch(QPushButton):
    """Shows the native names of the other languages, for users who cannot read the current one."""

    def __init__(self, context: WindowContext) -> None:
        other_languages = {code: name for code, name in LANGUAGE_NAMES.items() if code != get_current_language()}
        super().__init__(" / ".join(other_languages.values()))
        self._context = context
        self.setAccessibleName(translate("Language"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the pedal and the scanner must never activate it
        menu = QMenu(self)
        for code, name in other_languages.items():
            menu.addAction(name).triggered.connect(partial(self._select_language, code))
        menu.addSeparator()
        menu.addAction(translate("The window closes and reopens. Finish any work first.")).setEnabled(False)
        self.setMenu(menu)

    def _select_language(self, language: str, _checked: bool = False) -> None:
        if self._context.controller_adapter.busy:
            self._context.notice_posted.emit(translate("Change the language once this unit has been tested."))
            return
        try:
            save_language(self._context.store.root, language)
        except StationError as error:
            self._context.show_error(error)
            return
        if self.window().close():
            QCoreApplication.exit(REOPEN_EXIT_CODE)
