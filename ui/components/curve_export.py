"""The button that writes a take's curves to a file."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QPushButton

from station.analysis.measurement import Measurement
from station.analysis.result import Curve
from station.common.errors import StationError
from station.recipe_editing.curve_export import write_curves
from ui.core.language.messages import translate
from ui.session.context import WindowContext


class CurveExport(QPushButton):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(translate("Export curves…"))
        self._context = context
        self.clicked.connect(self._export_curves)
        self.set_measurement(None)

    def set_measurement(self, measurement: Measurement | None, floor: Mapping[str, Curve] | None = None) -> None:
        self._measurement, self._floor = measurement, floor
        self.setEnabled(bool(measurement and measurement.curves))

    def _export_curves(self) -> None:
        measurement, floor = self._measurement, self._floor
        if measurement is None:
            return
        suffix_by_filter = {translate("All curves (*.csv)"): ".csv", translate("Response and phase (*.frd)"): ".frd"}
        suffix_by_filter |= {translate("Impedance and phase (*.zma)"): ".zma"} if measurement.impedance else {}
        file_name, selected_filter = QFileDialog.getSaveFileName(
            self, translate("Export curves"), "curves", ";;".join(suffix_by_filter)
        )
        if not file_name:
            return
        path = Path(
            file_name
            if Path(file_name).suffix.lower() in suffix_by_filter.values()
            else file_name + suffix_by_filter.get(selected_filter, ".csv")
        )
        try:
            write_curves(path, measurement, floor)
            self._context.notice_posted.emit(translate("Curves exported to {path}.").format(path=path))
        except StationError as error:
            self._context.show_error(error)
