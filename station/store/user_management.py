"""Adding, modifying and removing users."""

from station.common.errors import StationError
from station.store.access_control import AccessControl
from station.store.audit_log import PIN_CHANGED, ROLE_CHANGED, USER_ADDED, USER_REMOVED
from station.store.user_registry import (
    HashedPin,
    Role,
    User,
    UserAccount,
    UserRegistry,
    edit_user_registry,
    read_user_registry,
)

MAX_NAME_LENGTH = 60


class UserManager:
    def __init__(self, access: AccessControl) -> None:
        self._access = access

    def list_users(self) -> list[User]:
        users = [account.user for account in read_user_registry(self._access.root).users]
        return sorted(users, key=lambda user: user.name.casefold())

    def add_user(self, name: str, role: Role, pin: str, user_name: str | None = None) -> User:
        user_name, name = self._access.require_authorization(user_name), name.strip()
        if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
            raise StationError(t"A user name must have 1 to {MAX_NAME_LENGTH} printable characters.")
        account = UserAccount(name=name, role=role, pin=HashedPin.from_pin(pin))
        with edit_user_registry(self._access.root) as registry:
            if existing := registry.find_account(name):
                raise StationError(t"There is already a user named {existing.name}. Choose another name.")
            is_first_engineer = role is Role.ENGINEER and not registry.engineers
            registry.users.append(account)
        self._access.log_event(USER_ADDED, name, user_name, role=role, first_engineer=is_first_engineer)
        return account.user

    def remove_user(self, name: str, user_name: str | None = None, *, allow_last_engineer: bool = False) -> User:
        """Remove a user. Removing the last engineer, with `allow_last_engineer`, disables access control."""
        user_name = self._access.require_authorization(user_name)
        with edit_user_registry(self._access.root) as registry:
            account = registry.get_account(name)
            if not allow_last_engineer:
                _require_other_engineer(registry, account)
            registry.users.remove(account)
        self._access.log_event(USER_REMOVED, account.name, user_name, role=account.role)
        if self._access.user_name == account.name:
            self._access.sign_out()
        return account.user

    def set_role(self, name: str, role: Role, user_name: str | None = None) -> User:
        user_name = self._access.require_authorization(user_name)
        with edit_user_registry(self._access.root) as registry:
            account = registry.get_account(name)
            if role is not Role.ENGINEER:
                _require_other_engineer(registry, account)
            old_role, account.role = account.role, role
        if old_role is not role:
            self._access.log_event(ROLE_CHANGED, account.name, user_name, role=role, before=old_role)
        if self._access.user_name == account.name:
            self._access.user = account.user
        return account.user

    def set_pin(self, name: str, pin: str, user_name: str | None = None) -> User:
        """Set a PIN and clear any lockout. Users may change their own PIN, and an engineer may change anyone's."""
        name = read_user_registry(self._access.root).get_account(name).name
        user_name = name if self._access.user_name == name else self._access.require_authorization(user_name)
        hashed_pin = HashedPin.from_pin(pin)
        with edit_user_registry(self._access.root) as registry:
            account = registry.get_account(name)
            account.pin, account.failed_attempts = hashed_pin, 0
        self._access.log_event(PIN_CHANGED, name, user_name)
        return account.user


def _require_other_engineer(registry: UserRegistry, account: UserAccount) -> None:
    if registry.engineers == [account]:
        raise StationError(
            t"{account.name} is the last engineer, and without one anyone could change this station. "
            t"Add another engineer first."
        )
