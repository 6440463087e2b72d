"""Saving and checking the integrations' settings."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from calibration.message import Message
from station.common.errors import StationError
from station.integrations.listener import bind_server_socket
from station.integrations.locks import lock_integration
from station.integrations.mes_delivery import DIRECTORY_TIMEOUT_S
from station.integrations.mes_drop_directory import DropDirectoryWriter
from station.integrations.mes_outbox import Outbox
from station.integrations.settings import (
    INTEGRATION_SETTINGS_TYPES,
    IntegrationSettings,
    MesSettings,
    ModbusSettings,
    ServerSettings,
)
from station.integrations.status import DISABLED_STATUS
from station.store.store import Store

RESULTS_SKIPPED = "mes_results_skipped"  # event kind


@dataclass(frozen=True)
class IntegrationCheck:
    name: str
    ok: bool
    text: str


def save_integration_settings(store: Store, settings: IntegrationSettings, user_name: str | None = None) -> None:
    """Validate and save `settings`. A running station applies them within a second."""
    _require_recipes(store, settings)
    store.access.require_authorization(user_name)
    if isinstance(settings, MesSettings) and settings.enabled:
        Outbox(store).clear_mount_points()  # also initialises the outbox
    store.save_settings(settings.section, settings, user_name)


def skip_pending_results(store: Store, user_name: str | None = None) -> int:
    """Mark all pending MES results as never to be delivered, and return their count."""
    user_name = store.access.require_authorization(user_name)
    skipped_count = Outbox(store).skip_pending()
    store.events.log_event(RESULTS_SKIPPED, MesSettings.section, user_name, count=skipped_count)
    return skipped_count


def check_integrations(store: Store) -> Iterator[IntegrationCheck]:
    """Yield one check per integration. Safe to call while a station is running."""
    return map(partial(check_integration, store), INTEGRATION_SETTINGS_TYPES)


def check_integration(store: Store, settings_type: type[IntegrationSettings]) -> IntegrationCheck:
    try:
        match settings_type.from_store(store.root):
            case ServerSettings(enabled=True) as server:
                return IntegrationCheck(settings_type.title, True, _check_server(store, server))
            case MesSettings(enabled=True) as mes:
                return IntegrationCheck(
                    settings_type.title, True, _check_drop_directory(DropDirectoryWriter(store, mes))
                )
    except StationError as error:
        return IntegrationCheck(settings_type.title, False, str(error))
    return IntegrationCheck(settings_type.title, True, DISABLED_STATUS.text)


def _require_recipes(store: Store, settings: IntegrationSettings) -> None:
    if isinstance(settings, ModbusSettings) and settings.enabled:
        recipe_names = store.recipes.list_selectable_names()
        for number, name in settings.recipes.items():
            if name not in recipe_names:
                raise StationError(t"PLC recipe number {number} maps to '{name}', but no recipe has that name.")


def _check_server(store: Store, settings: ServerSettings) -> str:
    _require_recipes(store, settings)
    address, port = settings.address, settings.port
    with lock_integration(store.root, settings) as is_free:
        if not is_free:
            return Message(t"The station is listening on {address}, port {port}.")
        bind_server_socket(settings).close()
    return Message(t"The station will listen on {address}, port {port}, once its window or 'buzzline serve' runs.")


def _check_drop_directory(writer: DropDirectoryWriter) -> str:
    probe_future: Future[None] = Future()

    def probe_directory() -> None:
        try:
            writer.require_directory()
            writer.check_writable()
            probe_future.set_result(None)
        except StationError as error:
            probe_future.set_exception(error)

    threading.Thread(target=probe_directory, daemon=True).start()  # a share can hang for minutes
    try:
        probe_future.result(DIRECTORY_TIMEOUT_S)
    except TimeoutError:
        raise StationError(t"The directory {writer.directory} is not responding. Check the network.") from None
    return Message(t"Results go to {writer.directory}. Results waiting: {writer.outbox.count_pending()}.")
