"""The rotating log, which any number of processes may write at once."""

import logging
import re
import sys
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from concurrent_log_handler import ConcurrentRotatingFileHandler

LOG_FILE = "logs/buzzline.log"
MAX_BYTES = 2_000_000
BACKUP_COUNT = 5
MAX_ENTRY_LENGTH = 20_000

_SECRET_PATTERN = re.compile(
    r"(?i)(://[^\s:/@]{0,200}:)\S{1,500}(?=@)"  # the password in a database URL
    r"|((?:password|token|pin)[\"']?\s{0,3}[=:]\s{0,3})(?:\"[^\"\n]*\"|'[^'\n]*'|\S+)"
)

log = logging.getLogger(__name__)


class RedactingFormatter(logging.Formatter):
    """Masks secrets, truncates long entries, and indents continuation lines so that none can imitate an entry."""

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created).astimezone().isoformat(timespec="milliseconds")
        text = _SECRET_PATTERN.sub(r"\1\2***", super().format(record)).encode(errors="backslashreplace").decode()
        if len(text) > MAX_ENTRY_LENGTH:
            text = f"{text[: MAX_ENTRY_LENGTH // 2]} ... {text[-MAX_ENTRY_LENGTH // 2 :]}"
        return f"{time} {record.levelname} [{record.process}] {record.name}: {'\n    '.join(text.splitlines())}"


class RotatingLogHandler(ConcurrentRotatingFileHandler):
    """Names backups buzzline.1.log and so on, and creates the log directory with the first entry."""

    def __init__(self, path: Path) -> None:
        # Windows cannot rename or delete a directory that has an open file.
        super().__init__(path, maxBytes=MAX_BYTES, backupCount=BACKUP_COUNT, encoding="utf-8", keep_file_open=False)
        self.namer = lambda name: str(path.with_suffix(f"{Path(name).suffix}.log"))
        self.setFormatter(RedactingFormatter())

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        if not isinstance(sys.exception(), OSError):  # on a full disk, tracebacks would hide the error message
            super().handleError(record)


def start_logging(directory: Path) -> Path:
    """Log Buzzline's INFO records, library warnings and unhandled errors under `directory`. Return the log's path."""
    root_logger, path = logging.getLogger(), directory / LOG_FILE
    previous_handler = _find_log_handler()
    root_logger.addHandler(RotatingLogHandler(path))  # before the removal, so that no other thread's record is lost
    if previous_handler:
        root_logger.removeHandler(previous_handler)
    else:
        _install_exception_hooks()
    for package in ("station", "ui"):
        logging.getLogger(package).setLevel(logging.INFO)
    return path


def log_failure(error: BaseException, *, expected: bool) -> None:
    """Log the error that ended a command.

    If no store is open yet, only unexpected errors are logged, in the data directory.
    """
    if not _find_log_handler():
        if expected:
            return
        from station.common.file_io import get_data_directory

        start_logging(get_data_directory())
    log.error("%s", error, exc_info=None if expected else error)


def _find_log_handler() -> RotatingLogHandler | None:
    return next((handler for handler in logging.getLogger().handlers if isinstance(handler, RotatingLogHandler)), None)


def _install_exception_hooks() -> None:
    """Log unhandled exceptions. Qt passes an exception in a slot to sys.excepthook, and continues."""
    previous_main_hook, previous_thread_hook = sys.excepthook, threading.excepthook

    def log_main_exception(
        error_type: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, Exception):
            log.critical("Unhandled error", exc_info=error)
        previous_main_hook(error_type, error, traceback)

    def log_thread_exception(hook_args: threading.ExceptHookArgs) -> None:
        if isinstance(hook_args.exc_value, Exception):
            log.critical("Unhandled error in a thread", exc_info=hook_args.exc_value)
        previous_thread_hook(hook_args)

    sys.excepthook, threading.excepthook = log_main_exception, log_thread_exception
