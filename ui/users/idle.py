"""Automatic sign-out of an idle engineer or QA user."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, QTimer

from station.common.errors import StationError
from station.common.settings import read_section
from station.store.user_registry import Role, User
from station.store.user_settings import SECTION, UserSettings
from ui.core.application import get_application
from ui.core.language.messages import translate
from ui.session.context import WindowContext

INPUT_EVENT_TYPES = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.TouchBegin)


class IdleMonitor(QObject):
    """Input restarts the timer only while `should_count_input` returns True.

    An operator's scanner and pedal must not keep an engineer signed in.
    """

    def __init__(self, parent: QObject, context: WindowContext, should_count_input: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._context, self._should_count_input = context, should_count_input
        self._previous_operator: User | None = None  # signed back in when an engineer or QA user signs out
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._on_timeout)
        context.user_changed.connect(self._on_user_changed)
        context.closing.connect(self._stop_timer)

    def sign_out(self) -> None:
        """Sign the current user out. After an engineer or QA user, the previous operator is signed back in."""
        context, next_user = self._context, None
        with suppress(StationError):
            if context.user != self._previous_operator and self._previous_operator in context.store.users.list_users():
                next_user = self._previous_operator
        context.store.access.user = next_user
        context.user_changed.emit()

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        if event.type() in INPUT_EVENT_TYPES and self._should_count_input():
            self.timer.start()
        return False

    def _on_user_changed(self) -> None:
        user = self._context.user
        self._stop_timer()
        if user is None or user.role is Role.OPERATOR:
            self._previous_operator = user
            return
        settings = UserSettings()
        try:
            settings = read_section(self._context.store.root, SECTION, UserSettings)
        except StationError as error:
            self._context.show_error(error)
        self.timer.start(round(60_000 * settings.idle_minutes))
        get_application().installEventFilter(self)

    def _stop_timer(self) -> None:
        self.timer.stop()
        get_application().removeEventFilter(self)

    def _on_timeout(self) -> None:
        name = self._context.store.access.user_name
        self.sign_out()
        self._context.notice_posted.emit(translate("{name} was idle, and has been signed out.").format(name=name))
