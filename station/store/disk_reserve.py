"""Reserved disk space, so that a user can sign in to archive a full store: a sign-in writes to the disk."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

RESERVE_FILE = ".reserve"
RESERVE_BYTES = 2**20
LOW_FREE_BYTES = 16 * RESERVE_BYTES


def create_reserve(root: Path) -> None:
    with suppress(OSError):
        if not (root / RESERVE_FILE).exists() and shutil.disk_usage(root).free > 2 * LOW_FREE_BYTES:
            (root / RESERVE_FILE).write_bytes(os.urandom(RESERVE_BYTES))  # a file system could compress zeros


def release_reserve(root: Path) -> None:
    """Delete the reserve if the disk is nearly full."""
    with suppress(OSError):
        if shutil.disk_usage(root).free < LOW_FREE_BYTES:
            (root / RESERVE_FILE).unlink()
