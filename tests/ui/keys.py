"""Simulated key events with timestamps, like those of a real keyboard."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

SPECIAL_KEYS = {"\r": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab, "\x02": Qt.Key.Key_B, "\n": Qt.Key.Key_J}


class Keys:
    def __init__(self, window):
        self.window = window
        self.now_ms = 1000
        self.shifted = ""  # the characters for which Shift is held

    def press_key(self, key, text="", *, after_ms=500, repeat=False):
        self.now_ms += after_ms
        is_control_character = text in ("\x02", "\n")
        modifier = Qt.KeyboardModifier.ControlModifier if is_control_character else Qt.KeyboardModifier.NoModifier
        if text and text in self.shifted:
            modifier = Qt.KeyboardModifier.ShiftModifier
        event = QKeyEvent(QEvent.Type.KeyPress, key, modifier, text, repeat)
        event.setTimestamp(self.now_ms)
        QApplication.sendEvent(self.window.focusWidget() or self.window, event)

    def send_event(self, text, *, gap_ms, after_ms=500):
        for index, character in enumerate(text):
            key = SPECIAL_KEYS.get(character, ord(character.upper()))
            self.press_key(key, character, after_ms=gap_ms if index else after_ms)

    def scan_serial(self, text, *, after_ms=500):
        self.send_event(text, gap_ms=6, after_ms=after_ms)

    def type_text(self, text):
        self.send_event(text, gap_ms=140, after_ms=1000)

    def press_space(self):
        self.type_text(" ")
