"""Calibration step: load the microphone's frequency response correction file."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog

from calibration.errors import CalibrationError
from calibration.microphone_file import MicrophoneFile, read_microphone_file
from calibration.procedures import remove_microphone_correction
from station.analysis.result import Curve
from station.common.errors import StationError
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.plots.curve_plot import CurvePlot
from ui.widgets.basic import STRETCH, ElidedText, Text, make_row
from ui.widgets.status_icons import Status
from ui.workspaces.setup.edit_model import CalibrationEditModel
from ui.workspaces.setup.session import CalibrationSession
from ui.workspaces.setup.step import CalibrationStep

MAX_PLOTTED_POINTS = 600


class CorrectionStep(CalibrationStep):
    needs_device = False

    def __init__(self, edit_model: CalibrationEditModel, session: CalibrationSession) -> None:
        super().__init__(edit_model, session, "correction")
        self._worker = BackgroundWorker(edit_model.context)
        self.instructions.setText(
            translate(
                "Select the microphone's correction file: rows of Hz and dB, as text or CSV. "
                "Its deviation is subtracted from every curve. Without one, the microphone is assumed flat."
            )
        )
        self.name = ElidedText(role="heading")
        self.select_button = self.create_action_button(translate("Select a file…"), self._prompt_for_file)
        self.remove_button = self.create_action_button(
            translate("Remove", "from a list"), self._remove_correction, role=""
        )
        self.warnings = Text(role="warning", wrap=True)
        self.plot = CurvePlot(translate("Microphone response deviation"))
        self.build_layout(
            self.name,
            make_row(self.select_button, self.remove_button, STRETCH, gap=8),
            self.warnings,
            results=self.plot,
        )

    def reset_form(self) -> None:
        super().reset_form()
        self._worker.discard_job("file")
        self.warnings.clear()

    def update_view(self) -> None:
        profile = self.edit_model.profile
        self.name.setText(profile.deviation_file if profile and profile.deviation_hz else translate("No file"))
        self.remove_button.setVisible(bool(profile and profile.deviation_hz))
        self.warnings.setVisible(bool(self.warnings.text()))
        if profile and profile.deviation_hz:
            stride = 1 + len(profile.deviation_hz) // MAX_PLOTTED_POINTS
            indices = np.unique(np.geomspace(1, len(profile.deviation_hz), MAX_PLOTTED_POINTS).astype(int)) - 1
            # The union subsamples both logarithmically and linearly spaced files evenly.
            indices = np.union1d(indices, np.arange(0, len(profile.deviation_hz), stride))
            hz, db = np.array(profile.deviation_hz)[indices], np.array(profile.deviation_db)[indices]
            self.plot.show_curves({"": Curve(hz, db, "dB")})
        else:
            self.plot.show_hint(translate("Select a file to see its curve."))

    def load_file(self, path: Path) -> None:
        def read_file() -> MicrophoneFile:
            try:
                return read_microphone_file(path)
            except CalibrationError as error:
                raise StationError(str(error)) from error

        def apply_file(file: MicrophoneFile) -> None:
            profile = file.apply_to_profile(self.profile, path.name)
            self.warnings.setText("\n\n".join(map(translate, file.list_warnings(profile))))
            message = translate("Read {count} points, from {low:.5g} to {high:.5g} Hz.")
            serial_notice = translate("Check that the microphone's serial is {serial}.").format(serial=file.serial)
            message = message.format(count=len(file.hz), low=file.hz[0], high=file.hz[-1])
            self.accept_profile(profile, f"{message} {serial_notice}" if file.serial else message)

        self.status.show_message(Status.WAIT, translate("Reading…"))
        self._worker.submit_job(
            read_file,
            lambda file: self.status.run_action(lambda: apply_file(file)),
            self.status.show_error,
            replacement_key="file",
        )

    def _prompt_for_file(self) -> None:
        file_filter = translate("Correction files (*.txt *.cal *.csv *.frd *.omm *.mic *.crv);;All files (*)")
        if name := QFileDialog.getOpenFileName(self, self.title, "", file_filter)[0]:
            self.load_file(Path(name))

    def _remove_correction(self) -> None:
        self.warnings.clear()
        self.accept_profile(remove_microphone_correction(self.profile), translate("The microphone is assumed flat."))
