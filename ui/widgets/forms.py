"""Form widgets: buttons, labelled fields, status messages and readouts."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QPushButton, QWidget

from calibration.errors import CalibrationError
from calibration.procedures import parse_number
from station.common.errors import CancelledError, StationError
from station.domain.verdict import Verdict
from ui.core import theme
from ui.core.language.input_method import normalise_full_width
from ui.core.language.messages import translate
from ui.core.theme import px, set_role
from ui.widgets.basic import STRETCH, Card, Text, make_column, make_row
from ui.widgets.status_icons import COLOURS, Sign, Status, paint_status_icon


def create_button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    button = QPushButton(text)
    button.clicked.connect(lambda: action())
    set_role(button, role)
    return button


class LabelledField(QWidget):
    """A label, a line edit and a unit. Without `unit`, the line edit fills the remaining width."""

    def __init__(self, name: str, unit: str = "", text: str = "") -> None:
        super().__init__()
        self.edit = QLineEdit(text, maxLength=200)
        self.edit.setAccessibleName(name)
        label, unit_label = Text(name), Text(unit, "muted")
        if unit:
            self.edit.setFixedWidth(px(96))
            self.edit.setAlignment(Qt.AlignmentFlag.AlignRight)
            unit_label.setMinimumWidth(px(50))
            self.setLayout(make_row(label, STRETCH, self.edit, unit_label, gap=8))
        else:
            label.setMinimumWidth(px(84))
            self.setLayout(make_row(label, self.edit, gap=8, grow=self.edit))

    @property
    def number(self) -> float:
        return parse_number(normalise_full_width(self.edit.text()), self.edit.accessibleName())

    @property
    def integer(self) -> int:
        return round(self.number)

    def show_number(self, value: float | None) -> None:
        self.edit.setText("" if value is None else f"{value:.6g}")


class MethodSelector(QWidget):
    """A row of mutually exclusive buttons."""

    selection_changed = Signal()

    def __init__(self, *texts: str) -> None:
        super().__init__()
        self.buttons = [QPushButton(text) for text in texts]
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._group.addButton(button, index)
        self.buttons[0].setChecked(True)
        self._group.idClicked.connect(lambda _: self.selection_changed.emit())
        self.setLayout(make_row(*self.buttons, gap=6))

    def select_index(self, index: int) -> None:
        self.buttons[index].setChecked(True)

    @property
    def index(self) -> int:
        return self._group.checkedId()


class StatusIcon(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.sign: Sign | None = None
        self.setFixedSize(px(size), px(size))

    def show_sign(self, sign: Sign | None) -> None:
        self.sign = sign
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sign is not None:
            with QPainter(self) as painter:
                icon_rect = QRectF(self.rect()).adjusted(1, 1, -1, -1)
                paint_status_icon(painter, icon_rect, self.sign, COLOURS[self.sign], theme.BACKGROUND)


class StatusMessage(QWidget):
    """The result of the last action, as an icon and a message."""

    def __init__(self) -> None:
        super().__init__()
        self.icon, self.label = StatusIcon(22), Text(wrap=True)
        self.setLayout(make_row(self.icon, self.label, gap=10, grow=self.label))
        self.show_message(None)

    def show_message(self, sign: Sign | None, text: str = "") -> None:
        self.icon.show_sign(sign)
        self.label.setText(text)
        set_role(self.label, "warning" if sign is Verdict.RETEST else "")
        self.setVisible(bool(text))

    def show_error(self, error: Exception) -> None:
        if isinstance(error, CancelledError):
            self.show_message(Status.STOPPED, translate("Stopped. Nothing has changed."))
        else:
            self.show_message(Verdict.RETEST, translate(str(error)))

    def run_action(self, action: Callable[[], object]) -> None:
        try:
            action()
        except (CalibrationError, StationError) as error:
            self.show_error(error)


class ReadoutCard(Card):
    """A step's measured values, in a large font."""

    def __init__(self, *captions: str, horizontal: bool = False) -> None:
        super().__init__()
        self.values = [Text(role="title" if horizontal else "figure") for _ in captions]
        self._captions, self._is_horizontal = [Text(text, "muted") for text in captions], horizontal
        tiles = [make_column(caption, value, gap=0) for caption, value in zip(self._captions, self.values, strict=True)]
        self.set_content(
            make_row(*tiles) if horizontal else make_column(*tiles, STRETCH, gap=20), margin=12 if horizontal else 16
        )

    def show_values(self, *texts: str | None) -> None:
        """Display `texts`. In the vertical layout, missing values other than the first are hidden."""
        for caption, value, text in zip(self._captions, self.values, texts or [None] * len(self.values), strict=True):
            value.setText(text or "–")
            value.setEnabled(bool(text))
            for widget in (caption, value):
                widget.setVisible(bool(text) or self._is_horizontal or value is self.values[0])
