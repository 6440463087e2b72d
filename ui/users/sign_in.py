"""The sign-in card. It is a non-modal overlay, so the scanner, pedal and PLC continue to work."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from station.common.errors import StationError
from station.store.user_registry import MAX_PIN_LENGTH, Role, User
from ui.core import theme
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.session.context import WindowContext
from ui.widgets.basic import GAP, STRETCH, Card, ElidedText, Text, make_column, make_row
from ui.widgets.choice import Choice
from ui.widgets.forms import create_button

DISMISS_TIMEOUT_MS = 60_000
CARD_WIDTH = 316  # that of the Test tab's list of units, so that the card covers no check or plot
LAST_USER_SETTING = "last_signed_in"


def get_role_name(role: Role) -> str:
    return {Role.OPERATOR: translate("Operator"), Role.QA: translate("QA"), Role.ENGINEER: translate("Engineer")}[role]


class PinField(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__(placeholderText=name, maxLength=MAX_PIN_LENGTH, echoMode=QLineEdit.EchoMode.Password)
        self.setAccessibleName(name)

    def pop_pin(self) -> str:
        """Return the PIN, and clear the field."""
        pin = self.text()
        self.setText("")  # unlike clear(), this leaves nothing to undo
        return pin


class UserButton(QPushButton):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        context.user_changed.connect(self._refresh_view)
        self._refresh_view()

    def _refresh_view(self) -> None:
        user = self._context.user
        name = self.fontMetrics().elidedText(user.name, Qt.TextElideMode.ElideRight, px(84)) if user else ""
        self.setText(name.replace("&", "&&") or translate("Sign in"))
        set_role(self, "primary" if user and user.role is not Role.OPERATOR else "")


class SignInCard(Card):
    def __init__(self, parent: QWidget, context: WindowContext, sign_out: Callable[[], None]) -> None:
        super().__init__()
        self.setParent(parent)
        self.hide()
        self._parent, self._context = parent, context
        self._worker = BackgroundWorker(context)
        self._previous_focus_widget: QWidget | None = None
        self.title, self.message = ElidedText(role="title"), Text(wrap=True)
        self.name, self.pin = Choice(translate("Select your name")), PinField(translate("PIN"))
        self.sign_in_button = self._build_button(translate("Sign in"), self._sign_in)
        self.sign_out_button = self._build_button(translate("Sign out"), sign_out)
        self.users_button = self._build_button(translate("Users"), lambda: context.setup_page_requested.emit("users"))
        set_role(self.sign_in_button, "primary")
        self._form = QWidget()
        self._form.setLayout(
            make_column(self.name, make_row(self.pin, self.sign_in_button, gap=8, grow=self.pin), gap=8)
        )
        close_button = self._build_button(translate("Close"), self.dismiss_prompt)
        buttons = make_row(self.sign_out_button, self.users_button, STRETCH, close_button, gap=8)
        self.set_content(make_column(self.title, self.message, self._form, buttons), margin=16)
        self._dismiss_timer = QTimer(self, singleShot=True, interval=DISMISS_TIMEOUT_MS)
        self._dismiss_timer.timeout.connect(self.dismiss_prompt)
        self.pin.returnPressed.connect(self._sign_in)
        self.pin.textEdited.connect(lambda: self._dismiss_timer.start())
        self.name.selected.connect(lambda: self.pin.setFocus())
        for signal in (context.user_changed, context.escape_pressed, context.setup_page_requested):
            signal.connect(self.dismiss_prompt)

    def prompt_sign_in(self, reason: str = "") -> None:
        """Show the card. A `reason` describes a denied change, and excludes operators from the list."""
        context = self._context
        try:
            users = [
                entry for entry in context.store.users.list_users() if not reason or entry.role is not Role.OPERATOR
            ]
        except StationError as error:
            context.show_error(error)
            return
        names, last_name = [entry.name for entry in users], context.get_saved_value(LAST_USER_SETTING)
        selected = names[0] if len(names) == 1 else last_name if last_name in names else None
        self.name.set_options(((entry.name, self._format_user(entry)) for entry in users), selected)
        self.title.setText(self._format_user(context.user) if context.user else translate("Sign in"))
        self._form.setVisible(bool(users))
        self.sign_out_button.setVisible(context.user is not None)
        no_users_text = translate(
            "There are no users yet, so anyone may change this station. Add an engineer under Users."
        )
        if not self.isVisible():
            self._previous_focus_widget = self._parent.focusWidget()
        self.show()
        self._show_message(reason if users else no_users_text, "warning" if reason else "muted")
        self.raise_()
        self.pin.setFocus()
        self._dismiss_timer.start()

    def dismiss_prompt(self) -> None:
        self.pin.pop_pin()
        self._dismiss_timer.stop()
        if self._previous_focus_widget and self.isAncestorOf(self._parent.focusWidget() or self._parent):
            self._previous_focus_widget.setFocus()
        self._previous_focus_widget = None
        self.hide()

    def update_position(self) -> None:
        width = px(CARD_WIDTH)
        height = self.heightForWidth(width) if self.hasHeightForWidth() else self.sizeHint().height()
        # At the bottom right, the card covers neither the verdict nor the serial.
        self.setGeometry(
            self._parent.width() - width - px(GAP), self._parent.height() - height - px(GAP), width, height
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss_prompt()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.apply_opacity(theme.ACCENT, 1), px(2)))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), px(10), px(10))

    def _format_user(self, user: User) -> str:
        return f"{user.name} · {get_role_name(user.role)}"

    def _sign_in(self) -> None:
        name, access = self.name.currentData(), self._context.store.access
        if name is None:
            self._show_message(translate("Select your name."), "warning")
        elif pin := self.pin.pop_pin():
            self._worker.submit_job(
                lambda: access.sign_in(name, pin),
                self._on_signed_in,
                lambda error: self._show_message(translate(str(error)), "warning"),
            )

    def _on_signed_in(self, user: User) -> None:
        self._context.settings.setValue(LAST_USER_SETTING, user.name)
        self._context.user_changed.emit()
        self._context.notice_posted.emit(translate("{name} is signed in.").format(name=user.name))

    def _show_message(self, text: str, role: str) -> None:
        self.message.show_text(text)
        set_role(self.message, role)
        self.update_position()

    def _build_button(self, text: str, action: Callable[[], object]) -> QPushButton:
        button = create_button(text, action)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return button
