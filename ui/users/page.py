"""The page for adding, changing and removing users."""

from collections.abc import Callable
from functools import partial

from station.common.errors import StationError
from station.common.settings import read_section
from station.domain.verdict import Verdict
from station.store.user_registry import Role, User
from station.store.user_settings import SECTION, UserSettings
from ui.core import theme
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.session.context import WindowContext
from ui.users.sign_in import PinField, get_role_name
from ui.widgets.basic import STRETCH, Card, ElidedText, Text, make_column, make_row
from ui.widgets.forms import LabelledField, MethodSelector, StatusMessage, create_button
from ui.widgets.refresh_on_show import RefreshOnShow
from ui.widgets.row_list import Row, RowList


class UsersPage(RefreshOnShow):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context, self._registry = context, context.store.users
        self._worker = BackgroundWorker(context)
        self._users: list[User] = []
        self._selected_user: User | None = None  # None while a user is being added
        self.access_note, self.title = Text(role="muted", wrap=True), ElidedText(role="title")
        self.user_list = RowList(translate("There are no users yet. Add yourself as an engineer, on the right."))
        self.add_button = create_button(translate("Add user"), lambda: self.select_user(None))
        self.name_field, self.role_selector = (
            LabelledField(translate("Name", "of a user")),
            MethodSelector(*map(get_role_name, Role)),
        )
        self.pin_field, self.confirmation_field = PinField(translate("New PIN")), PinField(translate("Confirm PIN"))
        self.pin_note, self.status = Text(role="muted", wrap=True), StatusMessage()
        self.save_button = create_button("", lambda: self.status.run_action(self._save_user), "primary")
        self.remove_button = create_button(translate("Remove"), self._remove_user)
        self.idle_timeout_field = LabelledField(translate("Sign engineers and QA out when idle for"), translate("min"))
        self.save_timeout_button = create_button(
            translate("Save"), lambda: self.status.run_action(self._save_idle_timeout)
        )
        roles_text = translate(
            "Operators test and label. QA can also allow a test beyond the retest limit. "
            "Engineers can also change recipes, judges, calibrations, settings and users."
        )
        heading = make_row(Text(translate("Users"), "title"), STRETCH, self.add_button)
        list_card = Card(make_column(heading, self.access_note, self.user_list, grow=self.user_list), margin=16)
        fields = (
            self.name_field,
            self.role_selector,
            Text(roles_text, "muted", wrap=True),
            make_row(self.pin_field, self.confirmation_field),
            self.pin_note,
        )
        form_card = Card(
            make_column(
                self.title, *fields, make_row(self.save_button, STRETCH, self.remove_button), self.status, STRETCH
            ),
            margin=16,
            width=560,
        )
        idle_card = Card(
            make_row(self.idle_timeout_field, self.save_timeout_button, grow=self.idle_timeout_field), margin=16
        )
        self.setLayout(make_row(list_card, make_column(form_card, idle_card, grow=form_card), grow=list_card))
        self.user_list.row_selected.connect(lambda index: self.select_user(self._users[index]))
        self.confirmation_field.returnPressed.connect(self.save_button.click)
        self.idle_timeout_field.edit.returnPressed.connect(self.save_timeout_button.click)
        context.user_changed.connect(self.refresh_view)

    def select_user(self, user: User | None) -> None:
        self._selected_user = user
        self.user_list.highlight_row(self._users.index(user) if user else None)
        self.title.setText(user.name if user else translate("Add user"))
        self.name_field.edit.clear()
        self.name_field.setVisible(user is None)
        self.role_selector.select_index(
            list(Role).index(user.role if user else Role.OPERATOR if self._has_engineer else Role.ENGINEER)
        )
        self.pin_field.pop_pin()
        self.confirmation_field.pop_pin()
        existing_user_note = translate("Leave the PIN empty to keep it. Signed-in users can change their own.")
        self.pin_note.setText(existing_user_note if user else translate("Four or more digits or other characters."))
        self.save_button.setText(translate("Save") if user else translate("Add"))
        self.remove_button.setVisible(user is not None)
        self.status.show_message(None)

    @property
    def _has_engineer(self) -> bool:
        return any(user.role is Role.ENGINEER for user in self._users)

    def refresh_view(self) -> None:
        load_error = None
        try:
            self._users = self._registry.list_users()
            self.idle_timeout_field.show_number(
                read_section(self._context.store.root, SECTION, UserSettings).idle_minutes
            )
        except StationError as error:
            load_error = error
        current_user_name, signed_in_text = self._context.store.access.user_name, translate("signed in")
        self.user_list.show_rows(
            [
                Row(
                    entry.name,
                    get_role_name(entry.role),
                    signed_in_text * (entry.name == current_user_name),
                    theme.GOOD,
                )
                for entry in self._users
            ]
        )
        engineer_note = translate(
            "Changes to this station require an engineer. Add two, so that a lost PIN can be reset."
        )
        self.access_note.setText(
            engineer_note
            if self._has_engineer
            else translate("Until there is an engineer, anyone may change anything.")
        )
        selected_name = self._selected_user.name if self._selected_user else None
        self.select_user(next((entry for entry in self._users if entry.name == selected_name), None))
        if load_error:
            self.status.show_error(load_error)

    def _save_user(self) -> None:
        user, role, name = self._selected_user, list(Role)[self.role_selector.index], self.name_field.edit.text()
        is_own_pin_change = user is not None and user == self._context.user and user.role is role
        if not is_own_pin_change and not self._context.request_permission():
            return
        pin, confirmation_pin = self.pin_field.pop_pin(), self.confirmation_field.pop_pin()
        if pin != confirmation_pin:
            raise StationError(translate("The two PINs differ. Enter both again."))
        registry, access = self._registry, self._context.store.access
        is_first_engineer = not self._has_engineer and role is Role.ENGINEER

        def add_user() -> None:
            registry.add_user(name, role, pin)
            if is_first_engineer:  # sign the first engineer in, so that they can add further users
                access.sign_in(name, pin)

        def update_user(user: User) -> None:
            if pin:
                registry.set_pin(user.name, pin)
            if role is not user.role:
                registry.set_role(user.name, role)

        if user:
            self._run_change(partial(update_user, user), translate("Saved."))
        else:
            self._run_change(add_user, translate("{name} has been added.").format(name=name.strip()))

    def _remove_user(self) -> None:
        if (user := self._selected_user) and self._context.request_permission():
            success_text = translate("{name} has been removed. Their name stays on the records.").format(name=user.name)
            self._run_change(partial(self._registry.remove_user, user.name), success_text)

    def _save_idle_timeout(self) -> None:
        if not 1 <= (minutes := self.idle_timeout_field.number) <= 480:
            raise StationError(
                translate("The idle timeout is {minutes:g} min. Enter 1 to 480.").format(minutes=minutes)
            )
        if self._context.request_permission():
            save_settings = partial(self._context.store.save_settings, SECTION, UserSettings(idle_minutes=minutes))
            self._run_change(save_settings, translate("Saved."))

    def _run_change(self, change: Callable[[], object], text: str) -> None:
        def on_done(_: object) -> None:
            self._context.user_changed.emit()
            self.status.show_message(Verdict.PASS, text)

        self._worker.submit_job(change, on_done, self.status.show_error)
