import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QWidget

from station.sequencer.scanner import KeyBurst
from tests.ui.keys import Keys
from ui.components.key_router import IDLE_TICKS, TICK_MS, KeyRouter
from ui.widgets.basic import make_column

Key = Qt.Key


class InputPage(QWidget):
    def __init__(self):
        super().__init__()
        self.field, self.form, self.choice = QLineEdit(), QLineEdit("2.5"), QComboBox()
        self.choice.addItems(["phone", "SN", "woofer"])
        self.setLayout(make_column(self.field, self.form, self.choice))
        self.events = []
        names = {Key.Key_Space: "space", Key.Key_Return: "enter", Key.Key_F1: "good", Key.Key_Escape: "abort"}
        commands = {key: lambda name=name: self.events.append(name) for key, name in names.items()}
        self.keyboard = KeyRouter(self, self.field, commands)
        self.keyboard.scanned.connect(self.events.append)
        self.keyboard.scanned_in_form.connect(lambda serial: self.events.append(("in form", serial)))
        self.keyboard.scanned_unterminated.connect(lambda serial: self.events.append(("unterminated", serial)))
        self.keyboard.scan_interrupted.connect(lambda: self.events.append("interrupted"))
        self.keys = Keys(self)


@pytest.fixture
def page(qtbot, monkeypatch):
    monkeypatch.setattr("ui.components.key_router.MAX_STALL_MS", 300)  # shortens the timer only
    page = InputPage()
    qtbot.addWidget(page)
    page.show()
    page.field.setFocus()
    page.keyboard.set_capture_enabled(True)
    yield page
    page.keyboard.set_capture_enabled(False)


def wait_for_events(qtbot, page):
    qtbot.waitUntil(lambda: not page.keyboard._idle_timer.isActive())
    return page.events


@pytest.mark.parametrize(
    ("sent", "serial"),
    [
        ("SN-0042\r", "SN-0042"),
        ("SN-0042", "SN-0042"),
        ("SN-0042\t", "SN-0042"),
        ("SN-0042\r\n", "SN-0042"),
        ("SN-0042\r\r", "SN-0042"),
        ("]C1SN-0042\r", "SN-0042"),
        ("\x02SN-0042\r", "SN-0042"),
        ("\rSN-0042\r", "SN-0042"),
        ("\tSN-0042\r", "SN-0042"),
        ("SN-0042\rSN-0042\r", "SN-0042"),
        ("SN-0042SN-0042\r", "SN-0042"),
        ("]E0123]E0123", "123"),
        ("123123\r", "123123"),
        ("123123\r123123\r", "123123"),
        ("1234512345", "1234512345"),
        ("LOT 7 0042\r", "LOT 7 0042"),
        ("扬声器0042\r", "扬声器0042"),
    ],
)
def test_scan_emits_the_serial_once(qtbot, page, sent, serial):
    page.keys.scan_serial(sent)
    assert wait_for_events(qtbot, page) == [serial]
    assert page.field.text() == ""


@pytest.mark.parametrize("pause_ms", [50, 400])
def test_a_code_sent_twice_with_a_pause_and_no_enter_counts_once(qtbot, page, pause_ms):
    page.keys.scan_serial("123123")
    page.keys.scan_serial("123123", after_ms=pause_ms)
    assert wait_for_events(qtbot, page) == ["123123"]


def test_a_configured_prefix_is_stripped(qtbot, page):
    page.keyboard.get_prefix = lambda: "~S"
    page.keys.scan_serial("~S0042\r")
    assert wait_for_events(qtbot, page) == ["0042"]


@pytest.mark.parametrize(("focus", "expected"), [("form", ("in form", "SN-0042")), ("choice", "SN-0042")])
def test_a_scan_does_not_modify_the_focused_widget(qtbot, page, focus, expected):
    getattr(page, focus).setFocus()
    page.keys.scan_serial("SN-0042\r")
    assert wait_for_events(qtbot, page) == [expected]
    assert (page.form.text(), page.choice.currentText()) == ("2.5", "phone")


def test_a_function_key_from_the_scanner_labels_nothing(qtbot, page):
    page.keys.press_key(Key.Key_F1)
    page.keys.scan_serial("01", after_ms=6)
    page.keys.press_key(Key.Key_F1, after_ms=6)
    page.keys.scan_serial("23456\r", after_ms=6)
    page.keys.press_key(Key.Key_F1, after_ms=6)
    assert wait_for_events(qtbot, page) == ["0123456"]
    page.keys.press_key(Key.Key_F1)
    assert wait_for_events(qtbot, page) == ["0123456", "good"]


def test_a_stall_of_the_window_does_not_split_a_scan(qtbot, qapp, page):
    page.keys.scan_serial("SN-00")
    time.sleep(0.2)
    qapp.processEvents()
    page.keys.scan_serial("42", after_ms=6)
    assert wait_for_events(qtbot, page) == ["SN-0042"]


@pytest.mark.parametrize("index", range(2, 14))
def test_a_scan_that_stalls_at_any_index_is_joined(qtbot, page, index):
    sent = "LOT 7 SN-0042\r"
    page.keys.scan_serial(sent[:index])
    qtbot.waitUntil(lambda: page.keyboard._tick_count > IDLE_TICKS)
    page.keys.scan_serial(sent[index:], after_ms=280)
    assert wait_for_events(qtbot, page) == ["LOT 7 SN-0042"]


@pytest.mark.parametrize(("first", "second"), [("S", "N-0042\r"), ("SN-0041", "SN-0042"), ("SN-00", "42")])
def test_an_ambiguous_scan_gives_no_serial_and_drops_the_pedal(qtbot, page, first, second):
    page.keys.scan_serial(first)
    page.keys.scan_serial(second, after_ms=200)
    page.keys.press_key(Key.Key_Space, " ", after_ms=200)
    assert wait_for_events(qtbot, page) == ["interrupted"]


@pytest.mark.parametrize(
    ("following", "expected"), [("042\r", "interrupted"), ("0042-A\r", "interrupted"), ("SN-0042\r", "SN-0042")]
)
def test_a_scan_that_lacks_its_scanners_terminator_is_never_accepted_in_part(qtbot, page, following, expected):
    page.keys.scan_serial("SN-0041\r")
    page.keys.scan_serial("SN-0")
    assert wait_for_events(qtbot, page) == ["SN-0041", ("unterminated", "SN-0")]
    page.keys.scan_serial(following, after_ms=5000)
    assert wait_for_events(qtbot, page)[2:] == [expected]


@pytest.mark.parametrize(("following", "expected"), [("-0042\r", "interrupted"), ("SN-0042\r", "SN-0042")])
def test_the_remainder_of_a_scan_is_not_a_serial_after_a_long_stall(qtbot, page, following, expected):
    page.keys.scan_serial("SN")
    page.keys.scan_serial(following, after_ms=5000)
    assert wait_for_events(qtbot, page) == [expected]


def test_the_remainder_of_a_refused_scan_is_refused_too(qtbot, page):
    page.keys.scan_serial("SN-00")
    page.keys.scan_serial("00", after_ms=200)
    page.keys.scan_serial("42\r", after_ms=5000)
    page.keys.scan_serial("SN-000042\r", after_ms=5000)
    assert wait_for_events(qtbot, page) == ["interrupted", "interrupted", "SN-000042"]


def test_a_scanner_with_no_terminator_needs_one_confirmation_after_another_scanner(qtbot, page):
    page.keys.scan_serial("SN-0041\r")
    page.keys.scan_serial("SN-0042")
    assert wait_for_events(qtbot, page)[1:] == [("unterminated", "SN-0042")]
    page.keyboard.confirm_unterminated_scan()
    page.keys.scan_serial("SN-0043", after_ms=5000)
    assert wait_for_events(qtbot, page)[2:] == ["SN-0043"]


def test_enter_and_space_in_another_field_are_not_commands(qtbot, page):
    page.form.returnPressed.connect(page.field.setFocus)
    page.form.setFocus()
    for text in (" ", "V"):
        page.keys.type_text(text)
    page.keys.send_event("\r\r", gap_ms=140)
    assert (wait_for_events(qtbot, page), page.form.text(), page.focusWidget()) == ([], "2.5 V", page.field)


def test_enter_in_an_open_list_is_not_a_command(qtbot, page):
    page.choice.showPopup()
    for event_type, target in (
        (QEvent.Type.ShortcutOverride, page.choice.view()),
        (QEvent.Type.KeyPress, page.field),
    ):
        QApplication.sendEvent(target, QKeyEvent(event_type, Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r"))
        page.choice.hidePopup()
    assert wait_for_events(qtbot, page) == []


def test_typing_is_not_detected_as_a_scan(qtbot, page):
    page.choice.setFocus()
    page.keys.type_text("SN-0042\r")
    assert wait_for_events(qtbot, page) == ["enter"]
    assert page.field.text() == "SN-0042"


def test_a_held_pedal_starts_once(qtbot, page):
    page.keys.press_space()
    for _ in range(5):
        page.keys.press_key(Key.Key_Space, " ", after_ms=30, repeat=True)
    assert wait_for_events(qtbot, page) == ["space"]


def test_escape_works_immediately_after_a_scan(qtbot, page):
    page.keys.scan_serial("SN-0042\r")
    page.keys.press_key(Key.Key_Escape, after_ms=100)
    assert wait_for_events(qtbot, page) == ["SN-0042", "abort"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("0123456789", min_size=2, max_size=12), st.integers(0, 30))
def test_evenly_timed_digits_are_not_deduplicated(half, gap_ms):
    burst = KeyBurst()
    for index, character in enumerate(half * 2):
        burst.add_text(character, index * gap_ms)
    assert burst.is_scan
    assert burst.decode_serial() == half * 2


def test_no_pattern_of_stalls_starts_a_test_for_part_of_a_serial(qtbot):
    sent = "SN-20270042"

    @settings(derandomize=True, max_examples=100, deadline=None)
    @given(st.lists(st.sampled_from([5, 5, 5, 5, 5, 60, 200, 1500]), min_size=len(sent), max_size=len(sent)))
    def check_gap_sequence(gaps_ms):
        page.keys.press_key(Key.Key_Escape, after_ms=5000)
        page.field.clear()
        page.keyboard.clear_last_scan()
        page.keys.scan_serial("FIRST-1\r", after_ms=5000)
        started.clear()
        for character, gap_ms in zip(sent + "\r", [5000, *gaps_ms], strict=True):
            advance_timer(gap_ms)
            page.keys.scan_serial(character, after_ms=gap_ms)
        advance_timer(5000)
        assert started in ([], [sent])

    def advance_timer(duration_ms):
        for _ in range(duration_ms // TICK_MS):
            if page.keyboard._idle_timer.isActive():
                page.keyboard._on_timer_tick()

    page, started = InputPage(), []
    qtbot.addWidget(page)
    page.keyboard._commands[Key.Key_Return] = lambda: page.field.text() and started.append(page.field.text())
    page.keyboard.scanned.connect(started.append)
    # As in the workspace.
    page.keyboard.scan_interrupted.connect(page.field.clear)
    page.keyboard.scanned_unterminated.connect(lambda serial: (page.field.setText(serial), page.field.selectAll()))
    page.show()
    page.keyboard.set_capture_enabled(True)
    try:
        check_gap_sequence()
    finally:
        page.keyboard.set_capture_enabled(False)
