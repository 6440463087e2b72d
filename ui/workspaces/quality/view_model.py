"""The state that the Quality pages share: the database, the filter and the query thread."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from station.common.errors import StationError
from station.common.sqlite import VALUE_ERRORS
from station.reporting.database import CorruptCacheError, QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.plant.jobs import open_quality_database
from station.store.store import create_store_job
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.session.context import WindowContext
from ui.widgets.refresh_on_show import RefreshOnShow

# A larger backlog is ingested in a subprocess, so that it does not compete with testing for the GIL.
MAX_BACKLOG_ROWS = 3000


class _BacklogError(StationError):
    """The local cache lacks more than MAX_BACKLOG_ROWS, or a subprocess is ingesting them."""


class _QueryWorker(BackgroundWorker):
    """The worker that owns the databases, and opens each on its own thread at first use."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._store = context.store
        self._databases: dict[bool, QualityDatabase] = {}

    def get_database(self, use_plant: bool) -> QualityDatabase:
        if use_plant not in self._databases:
            self._databases[use_plant] = open_quality_database(self._store, use_plant)
        return self._databases[use_plant]

    def close_databases(self) -> None:
        while self._databases:
            self._databases.popitem()[1].close()

    def close(self) -> None:
        super().close()
        self.close_databases()


class QualityViewModel(QObject):
    changed = Signal()  # the filter, the selected database or its contents
    navigation_requested = Signal(object)  # an instance of a class in the `targets` module
    study_measured = Signal()  # a gauge study measurement was stored, with the station's recipe
    backlog_detected = Signal()  # the local cache lacks more than MAX_BACKLOG_ROWS
    plant_changed = Signal()  # the plant database settings
    job_requested = Signal(str, object, object)  # a title, a BackgroundJob, and the callback for its result
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject, context: WindowContext) -> None:
        super().__init__(parent)
        self.context = context
        self.store = context.store
        self.filter = UnitFilter("")
        self.use_plant = False
        self.is_ingesting = False
        self.worker = _QueryWorker(context)
        self._pending_queries: set[str] = set()
        self.plant_changed.connect(
            lambda: self.worker.submit_job(self.worker.close_databases, lambda _: None, context.show_error)
        )

    @property
    def busy(self) -> bool:
        return bool(self._pending_queries)

    def submit_query[T](
        self,
        name: str,
        query_function: Callable[[QualityDatabase, UnitFilter], T],
        on_result: Callable[[T], object],
        on_error: Callable[[str], object],
        *,
        local_only: bool = False,
    ) -> None:
        """Run `query_function` on the worker thread. It supersedes any pending query with the same `name`.

        `local_only` queries this station's database, even if the plant database is selected.
        """
        unit_filter, use_plant, is_ingesting = self.filter, self.use_plant and not local_only, self.is_ingesting

        def run_with_retry() -> T:
            if is_ingesting and not use_plant:
                raise _BacklogError
            quality = self.worker.get_database(use_plant)
            with suppress(CorruptCacheError):
                return run_query(quality)
            return run_query(quality)  # this rebuilds the cleared cache first

        def run_query(quality: QualityDatabase) -> T:
            quality.ingest_pending(_check_backlog)
            try:
                return query_function(quality, unit_filter)
            except VALUE_ERRORS as error:
                quality.diagnose_error(error)
                raise

        def handle_result(result: T) -> None:
            self._set_pending(name, False)
            on_result(result)

        def handle_error(error: StationError) -> None:
            self._set_pending(name, False)
            text = translate(str(error))
            if isinstance(error, _BacklogError):
                text = translate("Updating the statistics with recently tested units…")
                if not is_ingesting:
                    self.backlog_detected.emit()
            on_error(text)

        self._set_pending(name, True)
        self.worker.submit_job(run_with_retry, handle_result, handle_error, replacement_key=name)

    def request_job[T](
        self, title: str, on_result: Callable[[T], object], function: Callable[..., T], *arguments: object
    ) -> None:
        """Run `function(store, *arguments, on_progress)` in a subprocess, with its progress in the job panel."""
        self.job_requested.emit(title, create_store_job(self.store, function, *arguments), on_result)

    def _set_pending(self, name: str, is_pending: bool) -> None:
        (self._pending_queries.add if is_pending else self._pending_queries.discard)(name)
        self.busy_changed.emit(self.busy)


def _check_backlog(done_count: int, total_count: int, *_: object) -> None:
    if total_count - done_count > MAX_BACKLOG_ROWS:
        raise _BacklogError


class QualityPage(RefreshOnShow):
    auto_refresh = False  # whether the page refreshes periodically during production

    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__()
        self.view_model = view_model
        view_model.changed.connect(self.refresh_if_shown)

    def show_target(self, target: object) -> None:
        """Show the `target` of a click on another page."""
