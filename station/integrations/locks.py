"""Inter-process locks, so that only one process runs each integration of a store."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from station.common.file_io import create_directory, translate_write_errors
from station.integrations.settings import IntegrationSettings, get_integrations_directory


@contextmanager
def lock_integration(root: Path, settings: IntegrationSettings, timeout_s: float = 0) -> Iterator[bool]:
    """Yield whether the lock was acquired within `timeout_s`. The OS releases it if the process dies."""
    from filelock import FileLock, Timeout  # slow to import

    path = get_integrations_directory(root) / f"{settings.section}.lock"
    lock = FileLock(path, timeout=timeout_s, thread_local=False)
    with translate_write_errors(path):
        create_directory(path.parent)
        with suppress(Timeout):
            lock.acquire()
    try:
        yield lock.is_locked
    finally:
        lock.release()
