"""The form for training options."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from station.domain.recipe import JudgeSettings
from station.judge.core.ensemble import DEFAULT_HIDDEN_SIZE
from station.judge.core.model import Method
from station.judge.core.options import MAX_HIDDEN_SIZE, TrainingOptions
from station.ml.optimisers import Optimiser
from ui.core.language.messages import translate
from ui.core.theme import px
from ui.widgets.basic import Text
from ui.widgets.choice import Choice
from ui.widgets.judge_display import format_method


class TrainingForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        defaults = TrainingOptions()
        self._costs: JudgeSettings | None = None
        self._initial_values: dict[str, float] = {}
        self.step = Choice(translate("Step"))
        self.step.setToolTip(translate("If you select one step, the other steps keep their active judges."))
        self.method, self.optimiser = Choice(translate("Method")), Choice(translate("Optimiser"))
        self.method.set_options([(str(method), format_method(method)) for method in Method], str(defaults.method))
        optimisers = {
            Optimiser.CONJUGATE_GRADIENT: translate("Conjugate gradient"),
            Optimiser.GRADIENT_DESCENT: translate("Gradient descent"),
            Optimiser.MOMENTUM: translate("Momentum, rate decay"),
        }
        self.optimiser.set_options(
            [(str(optimiser), name) for optimiser, name in optimisers.items()], str(defaults.optimiser)
        )
        self.hidden_neurons = QSpinBox(maximum=MAX_HIDDEN_SIZE)
        self.hidden_neurons.setSpecialValueText(translate("Default ({count})").format(count=DEFAULT_HIDDEN_SIZE))
        self.search_hidden = QCheckBox(translate("Optimise automatically"))
        self.seed = QSpinBox(maximum=2**31 - 1)
        self.miss_cost = QDoubleSpinBox(decimals=1, minimum=0.1, maximum=1e6, suffix=translate(" good units"))
        self.defect_rate = QDoubleSpinBox(decimals=2, minimum=0.01, maximum=99.99, suffix=" %")
        for spin_box in (self.hidden_neurons, self.seed, self.miss_cost, self.defect_rate):
            spin_box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        for choice in (self.step, self.method, self.optimiser):
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        form = self._layout = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(px(8))
        for name, field in (
            (translate("Step"), self.step),
            (translate("Method"), self.method),
            (translate("Optimiser"), self.optimiser),
            (translate("Hidden neurons"), self.hidden_neurons),
            ("", self.search_hidden),
            (translate("Seed"), self.seed),
            (translate("Cost of a miss"), self.miss_cost),
            (translate("Expected defect rate"), self.defect_rate),
        ):
            form.addRow(Text(name, "muted"), field)
        form.addRow(
            Text(
                translate("Miss cost and defect rate set the threshold. Changes here do not modify the recipe."),
                "muted",
                wrap=True,
            )
        )
        self.set_steps([])
        self.method.currentIndexChanged.connect(self._update_enabled_fields)
        self.search_hidden.toggled.connect(self._update_enabled_fields)

    @property
    def options(self) -> TrainingOptions:
        search_enabled = self.search_hidden.isChecked()
        return TrainingOptions(
            method=Method(self.method.currentData()),
            optimiser=Optimiser(self.optimiser.currentData()),
            hidden=None if search_enabled else self.hidden_neurons.value() or None,
            search_hidden=search_enabled,
            seed=self.seed.value(),
        )

    @property
    def costs(self) -> JudgeSettings:
        """The entered costs. An unedited field keeps the recipe's unrounded value."""
        assert self._costs is not None
        changed = {key: value for key, value in self._get_cost_values().items() if value != self._initial_values[key]}
        return self._costs.model_validate(self._costs.model_dump() | changed)

    @property
    def step_name(self) -> str | None:
        """The only step to train, or None for all."""
        return self.step.currentData() or None

    def set_steps(self, names: Sequence[str]) -> None:
        """Offer the judged steps `names`, if there are several."""
        offered = names if len(names) > 1 else []
        options = [("", translate("All steps")), *((name, name) for name in offered)]
        self.step.set_options(options, self.step_name if self.step_name in offered else "")
        self._layout.setRowVisible(self.step, bool(offered))

    def set_default_costs(self, costs: JudgeSettings) -> None:
        if costs != self._costs:
            self._costs = costs
            self.miss_cost.setValue(costs.miss_cost)
            self.defect_rate.setValue(100 * costs.defect_rate)
            self._initial_values = self._get_cost_values()

    def _get_cost_values(self) -> dict[str, float]:
        return {"miss_cost": self.miss_cost.value(), "bad_share": self.defect_rate.value() / 100}

    def _update_enabled_fields(self, *_: object) -> None:
        method = self.method.currentData()
        for field in (self.optimiser, self.search_hidden):
            field.setEnabled(method != Method.LIMITS)
        self.hidden_neurons.setEnabled(method != Method.LIMITS and not self.search_hidden.isChecked())
        for spin_box in (self.miss_cost, self.defect_rate):
            spin_box.setEnabled(method != Method.PAPER)  # the paper's threshold is fixed
