"""The page that matches units into pairs, and compares the responses of the selected pair."""

from functools import partial
from typing import get_args

import numpy as np
from PySide6.QtWidgets import QLineEdit

from calibration.errors import CalibrationError
from station.analysis.result import Curve
from station.common.errors import StationError
from station.domain.check_limits import Smoothing
from station.domain.verdict import Label
from station.reporting.filters import UnitFilter
from station.reporting.pairs import EXCLUSION_NAMES, Pair, PairCriteria, Pairing, find_pairs
from station.store.record import StoredTake
from station.store.store import create_store_job
from ui.components.job_progress import JobProgressBar
from ui.core import theme
from ui.core.language.messages import translate
from ui.plots.curve_plot import CurvePlot
from ui.widgets.basic import STRETCH, Card, Text, make_column, make_row
from ui.widgets.choice import Choice
from ui.widgets.forms import LabelledField, create_button
from ui.widgets.page_components import bind_shortcuts
from ui.widgets.row_list import Row, RowList
from ui.workspaces.quality.save_dialogs import save_pairing
from ui.workspaces.quality.view_model import QualityPage, QualityViewModel

LIST_WIDTH = 340
DIFFERENCE_RANGE_RATIO = 1.25  # of the y range to the larger of the tolerance and the deviation


class PairsPage(QualityPage):
    def __init__(self, view_model: QualityViewModel) -> None:
        super().__init__(view_model)
        self.pairing: Pairing | None = None
        self._source: tuple[UnitFilter, bool] | None = None  # the filter and `use_plant` of the displayed result
        self.tolerance = LabelledField(translate("Tolerance"), "dB", f"{PairCriteria.tolerance_db:g}")
        self.start, self.stop = LabelledField(translate("From"), "Hz"), LabelledField(translate("To"), "Hz")
        self.smoothing = Choice(translate("Smoothing"), 11)
        self.smoothing.set_options(
            ((value, _format_smoothing(value)) for value in get_args(Smoothing)), PairCriteria.smoothing
        )
        self.match_button = create_button(translate("Match"), self._start_matching, "primary")
        self.export_button = create_button(translate("Export pairs…"), self._export_pairing)
        self.job_bar, self.rows = JobProgressBar(view_model.context), RowList()
        self.summary_label, self.selection_label = Text(role="muted", wrap=True), Text(wrap=True)
        self.search = QLineEdit(placeholderText=translate("Scan a unit to find its partner"), maxLength=200)
        self.response_plot, self.difference_plot = CurvePlot(translate("Response")), CurvePlot(translate("Difference"))
        fields = (self.tolerance, self.start, self.stop)
        controls = Card(make_row(*fields, self.smoothing, STRETCH, self.match_button, gap=8), margin=8)
        sidebar = make_column(self.search, self.rows, self.summary_label, self.export_button, gap=8, grow=self.rows)
        plots = make_column(self.selection_label, gap=8)
        for plot in (self.response_plot, self.difference_plot):
            plots.addWidget(plot, 1)
        body = make_row(Card(sidebar, 8, LIST_WIDTH), plots, gap=10, grow=plots)
        self.setLayout(make_column(controls, self.job_bar, body, gap=10, grow=body))
        self.start.edit.setPlaceholderText(translate("Lowest"))
        self.stop.edit.setPlaceholderText(translate("Highest"))
        for field in fields:
            field.edit.returnPressed.connect(self.match_button.click)
            field.edit.textChanged.connect(lambda _: self._reset_result())
        self.smoothing.selected.connect(lambda _: self._reset_result())
        self.search.returnPressed.connect(self._search_serial)
        self.rows.row_selected.connect(self._select_row)
        self.job_bar.error_reported.connect(self._clear_result)
        view_model.context.labelled.connect(
            lambda take: self._invalidate_unit(take) if take.label == Label.BAD else None
        )
        view_model.context.controller_adapter.finished.connect(lambda result: self._invalidate_unit(result.record))
        bind_shortcuts(
            self,
            {"Up": partial(self.rows.move_selection, -1), "Down": partial(self.rows.move_selection, 1)},
            auto_repeat=True,
        )

    def refresh_view(self) -> None:
        """Keep the result while its filter is selected: matching again may change pairs that are being packed."""
        if (source := (self.view_model.filter, self.view_model.use_plant)) != self._source:
            self._source = source
            self._reset_result()

    def _reset_result(self) -> None:
        self.match_button.setEnabled(not self.view_model.use_plant)
        self._clear_result(
            translate("The plant database has no responses. Select This station as the data source.")
            if self.view_model.use_plant
            else translate("Select a lot or a period above, enter the tolerance, and press Match.")
        )

    def _invalidate_unit(self, take: StoredTake) -> None:
        """Clear a result that lists the unit of `take`, which may no longer be shippable."""
        if (
            self.pairing
            and take.recipe == self.view_model.filter.recipe
            and self.pairing.find_row_index(take.serial) is not None
        ):
            self._clear_result(
                translate("{serial} was tested again or labelled bad. Press Match.").format(serial=take.serial)
            )

    def _clear_result(self, hint: str) -> None:
        self.job_bar.discard_job()
        self.pairing = None
        self.rows.show_rows([], translate("No pairs"))
        for widget in (self.search, self.export_button):
            widget.setEnabled(False)
        self.summary_label.show_text("")
        self._show_hint(hint)

    def _show_hint(self, hint: str) -> None:
        self.selection_label.show_text("")
        self.response_plot.show_hint(hint)
        self.difference_plot.show_hint("")

    def _start_matching(self) -> None:
        try:
            has_span = any(field.edit.text().strip() for field in (self.start, self.stop))
            span_hz = (self.start.number, self.stop.number) if has_span else None
            criteria = PairCriteria(self.tolerance.number, span_hz, self.smoothing.currentData())
        except (CalibrationError, StationError) as error:
            self._clear_result(translate(str(error)))
            return
        self._clear_result("")
        job = create_store_job(self.view_model.store, find_pairs, self.view_model.filter, criteria)
        self.job_bar.start(job, self._show_pairing)

    def _show_pairing(self, pairing: Pairing) -> None:
        rows = [
            Row(
                f"{pair.first.serial} + {pair.second.serial}",
                _format_deviation(pair),
                _format_note(str(number), pair.first.grade),
            )
            for number, pair in enumerate(pairing.pairs, 1)
        ] + [
            Row(unit.serial, translate(unit.reason), _format_note(translate("Unmatched"), unit.grade), theme.WARNING)
            for unit in pairing.unmatched
        ]
        if rows:
            self.pairing = pairing
            self.rows.show_rows(rows)
            for widget in (self.search, self.export_button):
                widget.setEnabled(True)
            self._select_row(0)
        else:
            self._show_hint(translate("No shippable unit matches the filter. Test units, or widen the filter."))
        self.summary_label.show_text(_format_summary(pairing))

    def _select_row(self, row_index: int) -> None:
        if (pairing := self.pairing) is None:
            return
        self.rows.highlight_row(row_index)
        if row_index < len(pairing.pairs):
            pair = pairing.pairs[row_index]
            template = translate("Pair {number}: {serial} and {other}. Worst deviation: {deviation}.")
        elif nearest := (unit := pairing.unmatched[row_index - len(pairing.pairs)]).nearest:
            pair = nearest
            template = translate("{serial} is unmatched. The nearest unit is {other}: {deviation}.")
        else:
            self._show_hint(translate(unit.reason))
            return
        self.selection_label.show_text(
            template.format(
                number=row_index + 1,
                serial=pair.first.serial,
                other=pair.second.serial,
                deviation=_format_deviation(pair),
            )
        )
        self._plot_pair(pair, pairing.criteria.tolerance_db)

    def _plot_pair(self, pair: Pair, tolerance_db: float) -> None:
        self.response_plot.show_curves({unit.serial: unit.curve for unit in (pair.first, pair.second)})
        ends_hz = pair.first.curve.hz[[0, -1]]
        limits = [Curve(ends_hz, np.full(2, level_db), "dB") for level_db in (-tolerance_db, tolerance_db)]
        self.difference_plot.show_curves(
            {f"{pair.first.serial} − {pair.second.serial}": pair.difference}, limits=limits
        )
        max_db = DIFFERENCE_RANGE_RATIO * max(tolerance_db, pair.deviation_db)
        self.difference_plot.set_frequency_range((ends_hz[0], ends_hz[1]), (-max_db, max_db))

    def _search_serial(self) -> None:
        if self.pairing is None or not (serial := self.search.text().strip()):
            return
        self.search.selectAll()  # the next scan replaces the text
        if (row_index := self.pairing.find_row_index(serial)) is None:
            self.rows.highlight_row(None)
            self._show_hint(
                translate("{serial} is not among the shippable units of this filter.").format(serial=serial)
            )
        else:
            self._select_row(row_index)

    def _export_pairing(self) -> None:
        if self.pairing:
            save_pairing(self, self.view_model, self.pairing)


def _format_smoothing(smoothing: Smoothing) -> str:
    return (
        translate("No smoothing") if smoothing == "none" else translate("{fraction} octave").format(fraction=smoothing)
    )


def _format_deviation(pair: Pair) -> str:
    return translate("{db} dB at {hz} Hz").format(db=f"{pair.deviation_db:.2f}", hz=f"{pair.deviation_hz:.0f}")


def _format_note(text: str, grade: str | None) -> str:
    return f"{grade} · {text}" if grade else text


def _format_summary(pairing: Pairing) -> str:
    lines = [
        translate("Pairs: {pairs}. Unmatched units: {units}.").format(
            pairs=len(pairing.pairs), units=len(pairing.unmatched)
        )
    ]
    lines += [
        translate("Excluded: {count} ({reason})").format(count=count, reason=translate(EXCLUSION_NAMES[exclusion]))
        for exclusion, count in sorted(pairing.excluded_counts.items())
    ]
    return "\n".join(lines)
