"""The check box that confirms a large calibration change."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from ui.core.language.messages import translate


class ChangeConfirmation(QCheckBox):
    """Hidden until a save raises UnconfirmedChangeError. Call `reset_confirmation` when a value changes."""

    def __init__(self) -> None:
        super().__init__(translate("I have checked these values, and confirm the change"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a pedal or a scanner sends Space
        self.hide()

    def reset_confirmation(self) -> None:
        self.setChecked(False)
        self.hide()
