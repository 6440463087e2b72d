"""The Diagnostics page, which shows the results of `buzzline doctor`."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from station.common.errors import StationError
from station.common.log import LOG_FILE
from station.diagnostics.result import DiagnosticResult, Severity
from station.diagnostics.runner import run_diagnostics
from station.domain.verdict import Verdict
from ui.core.background import BackgroundWorker
from ui.core.language.messages import translate
from ui.core.language.setting import SECTION, LanguageSettings
from ui.core.theme import px
from ui.session.context import WindowContext
from ui.widgets.basic import STRETCH, Text, make_column, make_row
from ui.widgets.forms import StatusIcon, create_button
from ui.widgets.status_icons import Status
from ui.workspaces.setup.step import create_padded_card

SEVERITY_SIGNS = {Severity.FAULT: Verdict.FAIL, Severity.WARNING: Verdict.RETEST, Severity.OK: Verdict.PASS}


class DiagnosticsPage(QWidget):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context, self._worker = context, BackgroundWorker(context)
        self.results: list[DiagnosticResult] = []
        self.icon, self.headline = StatusIcon(52), Text(role="title")
        header_text = make_column(
            self.headline, Text(translate("Diagnostics are read-only and do not interrupt testing."), "muted"), gap=2
        )
        self.rerun_button = create_button(translate("Run again"), self.run_diagnostics, "primary")
        self._scroll_area = QScrollArea(widgetResizable=True)
        self._scroll_area.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll_area.viewport().setAutoFillBackground(False)
        header_card = create_padded_card(
            make_row(
                self.icon,
                header_text,
                create_button(translate("Open log"), self._open_log),
                self.rerun_button,
                grow=header_text,
            )
        )
        results_card = create_padded_card(make_column(self._scroll_area))
        self.setLayout(make_column(header_card, results_card, grow=results_card))

    def showEvent(self, event: QShowEvent) -> None:
        self.run_diagnostics()

    def run_diagnostics(self) -> None:
        store, device, recipe = self._context.store, self._context.device, self._context.recipe
        self.icon.show_sign(Status.WAIT)
        self.headline.setText(translate("Checking…"))
        results = run_diagnostics(store, device, recipe, {SECTION: LanguageSettings})
        self._worker.submit_job(
            lambda: list(results), self._show_results, self._show_error, replacement_key="diagnostics"
        )

    def _show_error(self, error: StationError) -> None:
        self._show_results([DiagnosticResult(Severity.FAULT, str(error))])

    def _show_results(self, results: list[DiagnosticResult]) -> None:
        self.results = sorted(results, key=lambda result: list(Severity).index(result.severity))
        headlines = {
            Severity.FAULT: translate("Faults found"),
            Severity.WARNING: translate("Passed with warnings"),
            Severity.OK: translate("All checks passed"),
        }
        self.icon.show_sign(SEVERITY_SIGNS[self.results[0].severity])
        self.headline.setText(headlines[self.results[0].severity])
        topics = {
            "devices": translate("Devices"),
            "calibration": translate("Calibration"),
            "recipes": translate("Recipes"),
            "disk": translate("Disk"),
            "store": translate("Store"),
            "settings": translate("Settings"),
            "people": translate("Users"),
            "links": translate("Integrations"),
            "plant": translate("Plant"),
        }
        grid = QGridLayout()
        grid.setSpacing(px(14))
        grid.setColumnStretch(2, 1)
        for row_index, result in enumerate(self.results):
            icon = StatusIcon(22)
            icon.show_sign(SEVERITY_SIGNS[result.severity])
            text = Text(translate(result.text), "muted" if result.severity is Severity.OK else "", wrap=True)
            for column_index, widget in enumerate((icon, Text(topics.get(result.topic, ""), "heading"), text)):
                grid.addWidget(widget, row_index, column_index)
        content = QWidget()
        content.setLayout(make_column(grid, STRETCH))
        self._scroll_area.setWidget(content)
        content.setAutoFillBackground(False)

    def _open_log(self) -> None:
        path = self._context.store.root / LOG_FILE
        if not path.exists():
            self._context.notice_posted.emit(translate("Nothing has been logged yet."))
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self._context.notice_posted.emit(translate("No application is set to open {file}.").format(file=path))
