"""The page that shows the time lost to each type of ambient noise, and the directions of the sources."""

from dataclasses import dataclass, field, replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPushButton, QSpinBox

from station.reporting import pareto
from station.reporting.database import QualityDatabase
from station.reporting.filters import UnitFilter
from station.reporting.topics import Topic
from ui.core.language.messages import translate
from ui.plots.drawn.canvas import ChartPanel
from ui.plots.drawn.graph import EventMarkers
from ui.plots.drawn.polar import PolarChart
from ui.reports.panels.pareto_charts import build_direction_panel, build_pareto_panel, build_timeline_panel
from ui.widgets.basic import Text, make_column, make_row
from ui.widgets.choice import Choice
from ui.widgets.page_components import wrap_layout
from ui.workspaces.quality.dashboard import DashboardPage, PageContent, build_row
from ui.workspaces.quality.view_model import QualityViewModel


@dataclass(frozen=True)
class _NoiseContent(PageContent):
    stations: list[str] = field(default_factory=list)  # stations that have bearings
    station: str | None = None
    bearings: dict[str, float] = field(default_factory=dict)


class NoisePage(DashboardPage):
    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__(view_model, _query_content)
        self._requested_station: str | None = None
        self._noise_content = _NoiseContent()
        self.station = Choice(translate("Station"), 12)
        self.azimuth = QSpinBox(minimum=0, maximum=180, suffix="°", value=90)
        self.azimuth.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.name_edit = QLineEdit(placeholderText=translate("Click a bearing to name it"), maxLength=60)
        self.save_button, self.remove_button = (
            QPushButton(translate("Save name")),
            QPushButton(translate("Remove", "from a list")),
        )
        editor_widgets = (self.azimuth, self.name_edit, self.save_button, self.remove_button)
        for widget in editor_widgets:
            widget.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.bearing_editor = wrap_layout(
            make_row(self.station, Text(translate("Bearing"), "muted"), *editor_widgets, gap=8, grow=self.name_edit)
        )
        self.polar_card = self.add_chart(self._on_bearing_clicked)
        left, right = (
            make_column(self.polar_card, self.bearing_editor, gap=8),
            make_column(self.add_chart(), self.add_chart(), gap=10),
        )
        self.arrange_rows((build_row(left, right, stretches=(3, 2)), 1))
        self.station.selected.connect(self._on_station_selected)
        self.azimuth.valueChanged.connect(self._show_selected_bearing)
        self.name_edit.textChanged.connect(self._update_buttons)
        self.name_edit.returnPressed.connect(self.save_button.click)
        self.save_button.clicked.connect(lambda: self._save_bearing(self.azimuth.value()))
        self.remove_button.clicked.connect(lambda: self._save_bearing(None))

    def get_selection(self) -> dict[str, str | None]:
        return {"requested_station": self._requested_station}

    def show_content(self, content: PageContent) -> None:
        super().show_content(content)
        self._noise_content = noise_content = content if isinstance(content, _NoiseContent) else _NoiseContent()
        self.station.set_options([(name, name) for name in noise_content.stations], noise_content.station)
        self.station.setVisible(len(noise_content.stations) > 1)
        self.bearing_editor.setVisible(noise_content.station is not None)
        self._update_buttons()
        if self.name_edit.text():
            self._show_selected_bearing()

    def _on_station_selected(self, station: str) -> None:
        self._requested_station = station
        self.refresh_view()

    def _on_bearing_clicked(self, azimuth_deg: object) -> None:
        assert isinstance(azimuth_deg, int | float)
        self.azimuth.setValue(round(azimuth_deg))
        self.name_edit.setText(pareto.find_bearing_name(self._noise_content.bearings, azimuth_deg) or "")
        self.name_edit.setFocus()
        self._show_selected_bearing()

    def _show_selected_bearing(self) -> None:
        if isinstance(panel := self.polar_card.drawing, ChartPanel) and isinstance(panel.drawing, PolarChart):
            self.polar_card.show_content(
                replace(panel, drawing=replace(panel.drawing, selected_deg=self.azimuth.value()))
            )

    def _update_buttons(self) -> None:
        self.save_button.setEnabled(bool(self.name_edit.text().strip()))
        self.remove_button.setEnabled(self.name_edit.text().strip() in self._noise_content.bearings)

    def _save_bearing(self, azimuth_deg: int | None) -> None:
        def on_saved(_: object) -> None:
            self.name_edit.clear()
            self.refresh_view()
            if view_model.use_plant:
                view_model.context.notice_posted.emit(
                    translate("The change appears in the plant database after the next sync.")
                )

        view_model, station, name = self.view_model, self._noise_content.station, self.name_edit.text().strip()
        if station is not None:
            view_model.worker.submit_job(
                lambda: pareto.set_bearing_name(view_model.store, station, name, azimuth_deg),
                on_saved,
                view_model.context.show_error,
            )


def _query_content(quality: QualityDatabase, unit_filter: UnitFilter, requested_station: str | None) -> PageContent:
    noises = pareto.query_pareto(quality, unit_filter, Topic.NOISE)
    sources = pareto.query_noise_sources(quality, unit_filter)
    stations = list(dict.fromkeys(source.station for source in sources))
    station = requested_station if requested_station in stations else next(iter(stations), None)
    bearings = pareto.query_named_bearings(quality).get(station or "", {})
    items = [
        build_direction_panel(station, sources, noises, bearings),
        build_pareto_panel(Topic.NOISE, noises),
        build_timeline_panel(quality, unit_filter, Topic.NOISE, noises, EventMarkers(())),
    ]
    return _NoiseContent(items, stations=stations, station=station, bearings=bearings)
