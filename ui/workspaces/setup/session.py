"""Reserves the fixture for the calibration steps: it runs their measurements, and reads input levels in between."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from station.common.cancellation import CancellationToken
from station.common.errors import CancelledError, StationError
from station.domain.recipe import Recipe
from station.sequencer.calibration_steps import FixtureCalibrator, authorize_calibration
from station.sequencer.controller import ErrorCallback
from ui.core.language.messages import translate
from ui.session.context import WindowContext


@dataclass(frozen=True)
class _Job:
    run: Callable[[FixtureCalibrator], Any]
    token: CancellationToken
    on_result: Callable[[Any], object]
    on_error: ErrorCallback


class CalibrationSession(QObject):
    """Has one controller job in progress while the fixture is reserved. The end of each job submits the next."""

    levels_updated = Signal(object)  # each input's Level, by its name; empty while there are none
    device_failed = Signal(str)  # the error message
    busy_changed = Signal(bool)
    beep_refused = Signal()  # no engineer is signed in, or an integration sent an abort

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.is_beep_enabled = False  # the meters play a quiet tone
        self._context, self._controller = context, context.controller_adapter.controller
        self._requested_setup: tuple[Recipe, str] | None = None
        self._reserved_recipe: Recipe | None = None
        self._measurement: _Job | None = None
        self._meter_token = CancellationToken()
        self._has_device_error = False  # suppresses reopening until the next request
        context.controller_adapter.busy_changed.connect(lambda _: QTimer.singleShot(0, self, self._reserve_fixture))
        context.controller_adapter.aborted.connect(self._stop_beep)
        context.user_changed.connect(self._stop_if_unauthorized)

    @property
    def busy(self) -> bool:
        return self._measurement is not None

    def set_beep(self, enabled: bool) -> None:
        self.is_beep_enabled = enabled and self._check_authorization(lambda _: self.beep_refused.emit())

    def request_device(self, device: str, recipe: Recipe) -> None:
        if self._requested_setup not in (None, (recipe, device)):
            self.release_device()
        self._requested_setup, self._has_device_error = (recipe, device), False
        self._reserve_fixture()

    def release_device(self) -> None:
        """Stop playback, and return the device to production."""
        self._requested_setup = None
        self._release_fixture()
        self.stop()

    def start_measurement[T](
        self, run: Callable[[FixtureCalibrator], T], on_result: Callable[[T], object], on_error: ErrorCallback
    ) -> None:
        """Run one measurement at a time. Exactly one of `on_result` and `on_error` is called."""
        if self.busy or self._requested_setup is None:
            on_error(StationError(translate("The device is in use. Try again in a moment.")))
        elif self._check_authorization(on_error):
            self._measurement = _Job(run, self._controller.create_token(), on_result, on_error)
            self._has_device_error = False
            self.busy_changed.emit(True)
            self._reserve_fixture()

    def stop(self) -> None:
        if job := self._measurement:
            job.token.cancel()
            if self._reserved_recipe is None:
                self._finish_measurement(job, job.on_error, CancelledError())

    def _check_authorization(self, on_error: ErrorCallback) -> bool:
        try:
            authorize_calibration(self._context.store.access)
        except StationError as error:
            self._context.show_error(error)  # opens the sign-in card
            on_error(error)
            return False
        return True

    def _stop_if_unauthorized(self) -> None:
        if not self._context.store.access.is_authorized():
            self.beep_refused.emit()
            self.stop()

    def _stop_beep(self) -> None:
        self.beep_refused.emit()
        self._meter_token.cancel()  # it may have been created since the abort

    def _reserve_fixture(self) -> None:
        if (
            self._requested_setup
            and not self._has_device_error
            and self._controller.reserve_fixture(*self._requested_setup)
        ):
            self._reserved_recipe = self._requested_setup[0]
            self._submit_meter_job(lambda _: {})  # only opens the device

    def _release_fixture(self) -> None:
        if self._reserved_recipe:
            self._reserved_recipe = None
            self._meter_token.cancel()
            self._controller.release_fixture(self._reserve_fixture)
            self.levels_updated.emit({})

    def _submit_job(self, job: _Job) -> None:
        assert self._reserved_recipe is not None
        rate_hz = self._reserved_recipe.sample_rate_hz
        self._controller.submit_fixture_job(
            lambda fixture, token: job.run(FixtureCalibrator(fixture, rate_hz, token)),
            job.token,
            job.on_result,
            job.on_error,
        )

    def _submit_meter_job(self, read_levels: Callable[[FixtureCalibrator], object]) -> None:
        self._meter_token = self._controller.create_token()
        self._submit_job(_Job(read_levels, self._meter_token, self._handle_levels, self._handle_meter_error))

    def _submit_next_job(self) -> None:
        if self._reserved_recipe is None:
            return
        if job := self._measurement:
            self.levels_updated.emit({})
            finish = partial(self._finish_measurement, job)
            self._submit_job(_Job(job.run, job.token, partial(finish, job.on_result), partial(finish, job.on_error)))
        else:
            self._submit_meter_job(lambda calibrator: calibrator.measure_input_levels(beep=self.is_beep_enabled))

    def _handle_levels(self, levels: object) -> None:
        self.levels_updated.emit(levels)
        self._submit_next_job()

    def _handle_meter_error(self, error: StationError) -> None:
        if isinstance(error, CancelledError):
            self._submit_next_job()
        elif self._reserved_recipe:
            self._has_device_error = True
            self._release_fixture()
            self.device_failed.emit(translate(str(error)))
            if job := self._measurement:
                self._finish_measurement(job, job.on_error, error)

    def _finish_measurement[T](self, job: _Job, callback: Callable[[T], object], outcome: T) -> None:
        if job is self._measurement:  # `stop` has already finished a job that was running at the release
            self._measurement = None
            self._submit_next_job()
            self.busy_changed.emit(False)
            callback(outcome)
