"""Non-blocking audio playback."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from station.audio.card.names import DeviceName, may_reach_card
from station.common.errors import StationError
from station.domain.take import Samples
from station.training.playback import PLAYBACK_PEAK, normalise_for_playback
from ui.core.language.messages import translate

TIMEOUT_S = 10.0


@dataclass(frozen=True)
class Output:
    name: str
    host_api: str

    def may_reach(self, test_devices: Iterable[str]) -> bool:
        """Return whether this output could be one of the named sound cards, under any host API."""
        output = DeviceName(self.name, self.host_api)
        return any(may_reach_card(output, DeviceName.parse(device)) for device in test_devices)


class Player(QObject):
    """Plays on an explicitly selected output, since a station's default output is often the unit's amplifier."""

    outputs_found = Signal(list)
    failed = Signal(str)
    ended = Signal()

    def __init__(self, parent: QObject, get_test_devices: Callable[[], Iterable[str]]) -> None:
        super().__init__(parent)
        self._get_test_devices = get_test_devices
        self._process: QProcess | None = None

    def is_safe(self, output: Output) -> bool:
        try:
            return not output.may_reach(self._get_test_devices())
        except StationError:  # a corrupt calibration may belong to this device
            return False

    def find_outputs(self) -> None:
        def on_outputs_listed(succeeded: bool, reply: str) -> None:
            outputs = [Output(*names) for names in json.loads(reply)] if succeeded else []
            self.outputs_found.emit([output for output in outputs if self.is_safe(output)])

        self._run_subprocess([], b"", TIMEOUT_S, on_outputs_listed)

    def play_samples(
        self, output: Output, samples: Samples, rate_hz: int, beside_peak: float = 0, *, max_peak: float
    ) -> bool:
        """Start playback, and return whether it started; if not, `failed` is emitted.

        `max_peak` limits the level, in full-scale units.
        """

        def on_playback_ended(succeeded: bool, reply: str) -> None:
            if not succeeded:
                cause = translate(json.loads(reply)) if reply else translate("it is not responding")
                text = translate("Cannot play on {output}: {cause}. Connect it, or select another output.")
                self.failed.emit(text.format(output=output.name, cause=cause))
            self.ended.emit()

        if not self.is_safe(output):
            self.failed.emit(
                translate("{output} may drive the unit under test. Choose another.").format(output=output.name)
            )
            return False
        sample_bytes = (
            normalise_for_playback(samples, rate_hz, beside_peak) * np.float32(min(1, max_peak / PLAYBACK_PEAK))
        ).tobytes()
        self._run_subprocess(
            [output.name, output.host_api, str(rate_hz)],
            sample_bytes,
            TIMEOUT_S + samples.size / rate_hz,
            on_playback_ended,
        )
        return True

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            self.ended.emit()

    def close(self) -> None:
        self.stop()
        for process in self.findChildren(QProcess):
            process.waitForFinished(1000)

    def _run_subprocess(
        self, arguments: list[str], data: bytes, timeout_s: float, on_done: Callable[[bool, str], None]
    ) -> None:
        self.stop()
        process = self._process = QProcess(self)

        def finish_process(succeeded: bool) -> None:
            process.deleteLater()
            if process is self._process:
                self._process = None
                lines = bytes(process.readAllStandardOutput().data()).decode(errors="replace").splitlines()
                on_done(succeeded, lines[-1] if lines else "")

        process.finished.connect(
            lambda code, status: finish_process(code == 0 and status == QProcess.ExitStatus.NormalExit)
        )
        process.errorOccurred.connect(
            lambda error: finish_process(False) if error == QProcess.ProcessError.FailedToStart else None
        )
        QTimer.singleShot(round(1000 * timeout_s), process, process.kill)
        process.setStandardErrorFile(QProcess.nullDevice())
        process.start(sys.executable, ["-P", "-m", "ui.session.output", *arguments])
        process.write(data)
        process.closeWriteChannel()
