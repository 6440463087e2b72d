"""Calibration step: measure the sound card's response, noise and distortion in loopback."""

import numpy as np

from calibration.profile import LoopbackResult
from station.analysis.result import Curve
from station.domain.verdict import Verdict
from station.sequencer.calibration_steps import FixtureCalibrator
from station.sequencer.simulated_setup import simulate_loopback_cable
from ui.core.language.messages import translate
from ui.plots.curve_plot import CurvePlot
from ui.widgets.basic import Card, make_column, make_row
from ui.widgets.forms import ReadoutCard
from ui.workspaces.setup.edit_model import CalibrationEditModel
from ui.workspaces.setup.session import CalibrationSession
from ui.workspaces.setup.step import CalibrationStep


class LoopbackStep(CalibrationStep):
    def __init__(
        self, edit_model: CalibrationEditModel, session: CalibrationSession, curve_plots: list[CurvePlot]
    ) -> None:
        """`curve_plots` are the plots for the response, the noise floor and the distortion floor."""
        super().__init__(edit_model, session, "loopback")
        self.start_button = self.create_action_button(translate("Measure loopback"), self._measure_loopback)
        self.readouts = ReadoutCard(
            translate("Gain at 1 kHz"),
            translate("Latency"),
            translate("Noise"),
            translate("THD at 1 kHz"),
            horizontal=True,
        )
        self.response, self.noise, self.distortion = curve_plots
        button_row = make_row(self.start_button, self.stop_button, self.status, grow=self.status)
        button_row.addStretch()
        plots = make_row(self.response, self.noise, self.distortion)
        for index in range(plots.count()):
            plots.setStretch(index, 1)
        self.setLayout(make_column(self.header_card, Card(button_row), self.readouts, plots, grow=plots))

    @property
    def _channel(self) -> str:
        return "loopback" if self.edit_model.channels.loopback else "microphone"

    def update_view(self) -> None:
        output, input_label = self.format_channel("output"), self.format_channel(self._channel)
        purpose = translate("This optional step records the sound card's own response, noise and distortion.")
        if self._channel == "loopback":
            instruction = translate(
                "Leave the amplifier's output wired to the voltage sense input, and switch the amplifier on."
            )
            self.diagram.show_chain(output, translate("Amplifier"), translate("Divider"), input_label)
        else:
            instruction = translate(
                "Switch phantom power off, and connect the card's output directly to the microphone input."
            )
            self.diagram.show_chain(output, translate("Cable"), input_label, highlighted_index=1)
        self.instructions.setText(f"{instruction} {purpose}")
        if loopback := self.edit_model.loopback:
            self._show_loopback(loopback)
            return
        self.readouts.show_values()
        self.response.show_hint(translate("Measure the loopback to see the card's frequency response."))
        self.noise.show_hint(translate("Noise floor in 1/6-octave bands."))
        self.distortion.show_hint(translate("Residual THD at 3% of full scale."))

    def _show_loopback(self, loopback: LoopbackResult) -> None:
        self.readouts.show_values(
            f"{loopback.gain_db:+z.2f} dB",
            f"{1000 * loopback.latency_s:.1f} ms",
            f"{loopback.noise_dbfs:.0f} dB FS",
            f"{loopback.distortion_db:.0f} dB",
        )
        for plot, hz, db, unit in (
            (self.response, loopback.hz, loopback.response_db, "dB re 1 kHz"),
            (self.noise, loopback.hz, loopback.noise_bands_dbfs, translate("dB FS per 1/6 octave")),
            (self.distortion, loopback.distortion_hz, loopback.distortion_floor_db, "dB re fundamental"),
        ):
            plot.show_curves({"": Curve(np.array(hz), np.array(db), unit)})

    def _measure_loopback(self) -> None:
        channel = self._channel

        def run_procedure(calibrator: FixtureCalibrator) -> LoopbackResult:
            with simulate_loopback_cable(calibrator.fixture, channel):
                return calibrator.measure_loopback(channel)

        self.start_measurement(
            translate("Playing quiet tones and a sweep, for about five seconds…"), run_procedure, self._accept_loopback
        )

    def _accept_loopback(self, loopback: LoopbackResult) -> None:
        self.edit_model.set_loopback(loopback)
        messages = [
            translate("Flat within {ripple:.2f} dB from {low:.0f} Hz to {high:.0f} kHz.").format(
                ripple=np.abs(loopback.response_db).max(), low=loopback.hz[0], high=loopback.hz[-1] / 1000
            )
        ]
        if loopback.inverted:
            messages.append(translate("The loopback polarity is inverted: check for swapped wires."))
        if self._channel == "microphone":
            messages.append(translate("Reconnect the amplifier and the microphone."))
        self.status.show_message(Verdict.PASS, " ".join(messages))
