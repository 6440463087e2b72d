import socket
import subprocess
import sys

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QLocale
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractButton, QDialogButtonBox
from typer.testing import CliRunner

from station.common.errors import StationError
from station.common.station_name import get_login_name
from station.sequencer.sequencer import TestSequencer
from station.store.takes import TakeFilter
from tests.ui.core.language.english import find_english_texts, iterate_window_texts
from ui.cli.main import app
from ui.core import theme
from ui.core.language import loading
from ui.core.language.loading import apply_language, apply_station_language
from ui.core.language.messages import get_current_language, translate
from ui.core.language.setting import read_saved_language, save_language
from ui.shell.registry import WORKSPACES
from ui.workspaces.operator.verdict_panel import VerdictPanel

TIMEOUT_MS = 60_000


def test_no_page_shows_english(chinese, qtbot, open_window, window_store):
    window = open_window()
    texts = set()
    for workspace in WORKSPACES:
        page = window.open_workspace(workspace.title)
        tabs = [button for button in page.findChildren(QAbstractButton) if button.group() and button.isVisible()]
        for tab in tabs:  # some pages are built when they are first opened
            tab.click()
            qtbot.wait(10)
        texts |= set(iterate_window_texts(window))
    assert len(texts) > 300
    user_texts = [str(window_store.root), get_login_name(), socket.gethostname(), *window_store.recipes.list_names()]
    assert find_english_texts(texts, [*user_texts, "English", "simulated"]) == set()


def test_english_text_is_detected(open_window):
    assert "Select a recipe and a device at the top right." in find_english_texts(
        iterate_window_texts(open_window(None, None))
    )


def test_failure_is_shown_in_chinese_and_stored_in_english(chinese, qtbot, open_window, window_store):
    window = open_window()
    panel = window.findChild(VerdictPanel)
    qtbot.waitUntil(lambda: not window.context.controller_adapter.busy, timeout=TIMEOUT_MS)
    window.context.controller_adapter.start_test("RUB-喇叭1")
    qtbot.waitUntil(lambda: panel.banner.sign == "fail", timeout=TIMEOUT_MS)
    assert panel.banner.serial == "RUB-喇叭1"
    assert "比良品高" in panel.banner.message
    assert find_english_texts([panel.banner.message, panel.banner.footnote]) == set()
    stored = window_store.takes.find_latest_take(TakeFilter())
    assert stored.serial == "RUB-喇叭1"
    assert all(reason.text.replace("–", "").isascii() for reason in stored.decision.reasons)
    assert find_english_texts([translate(reason.text) for reason in stored.decision.reasons]) == set()


@pytest.mark.parametrize("serial_options", [[], ["--serial", "RUB-喇叭1"]])
def test_pdf_is_fully_translated(qapp, window_store, quick_recipe, tmp_path, serial_options):
    with TestSequencer.open(window_store, quick_recipe, "simulated") as sequencer:
        for serial in ("喇叭1", "NOISE-喇叭1", "RUB-喇叭1"):
            sequencer.run(serial, lot="批次一", operator="张伟")
    pdf = tmp_path / "报告.pdf"
    options = ["--pdf", str(pdf), "--language", "zh", "--store", str(window_store.root), *serial_options]
    result = CliRunner().invoke(app, ["report", "quick", *options], catch_exceptions=False)
    assert "simulated units" in result.stdout
    lines = [line for page in PdfReader(pdf).pages for line in page.extract_text().splitlines()]
    assert any("不合格" in line for line in lines)
    assert find_english_texts(lines, ["quick", socket.gethostname()]) == set()


def test_qt_dialogs_follow_the_language(chinese):
    def get_cancel_text():
        button_box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        return button_box.buttons()[0].text()

    assert "取消" in get_cancel_text()
    apply_language("en")
    assert (get_cancel_text(), translate("pass")) == ("Cancel", "pass")


def test_the_theme_has_chinese_glyphs(qapp):
    assert all(QFontMetrics(theme.make_font(14)).inFontUcs4(ord(character)) for character in "不合格，异常音")


@pytest.mark.parametrize(
    ("system", "saved", "requested", "expected"),
    [
        ("zh_CN", None, None, "zh_CN"),
        ("zh_SG", None, None, "zh_CN"),
        ("de_DE", None, None, "en"),
        ("zh_CN", "en", None, "en"),
        ("en_US", "zh-cn", None, "zh_CN"),
        ("en_US", "zh_CN", "en", "en"),
    ],
)
def test_option_overrides_the_setting_and_the_system_language(
    chinese, monkeypatch, tmp_path, system, saved, requested, expected
):
    monkeypatch.setattr(loading.QLocale, "system", lambda: QLocale(system))
    if saved:
        save_language(tmp_path, saved)
    apply_station_language(tmp_path, requested)
    assert get_current_language() == expected


def test_unsupported_language_is_logged_and_falls_back_to_the_system(qapp, tmp_path, caplog):
    (tmp_path / "station.toml").write_text('[language]\ncode = "fr"')
    with pytest.raises(StationError, match=r"language\.code: language 'fr' is not supported: use en or zh_CN"):
        read_saved_language(tmp_path)
    apply_station_language(tmp_path)
    assert get_current_language() == loading.get_system_language()
    assert "language 'fr' is not supported" in caplog.text


SWITCH_SCRIPT = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from station.store.store import Store
from station.store.user_registry import Role, User
from ui.core.application import get_application
from ui.shell.app import run_window
from ui.shell.language_switch import LanguageSwitch

app, states = get_application(), []

def switch_language():
    for window in app.topLevelWidgets():
        switch = window.findChild(LanguageSwitch)
        if switch and window.isVisible() and not window.context.controller_adapter.busy:
            context = window.context
            states.append((switch.accessibleName(), context.recipe.name, context.device, window.user_button.text()))
            switch.menu().actions()[0].trigger() if len(states) < 3 else window.close()
            return

timer = QTimer(interval=100)
timer.timeout.connect(switch_language)
timer.start()
with Store(Path(sys.argv[1])) as store:
    store.access.user = User("Op", Role.OPERATOR)
    print(run_window(store, "phone", "simulated", language="en"), ascii(states))
"""


def test_language_switch_keeps_the_session_and_saves_the_setting(tmp_path):
    root = tmp_path / "一号线 数据"
    result = subprocess.run([sys.executable, "-c", SWITCH_SCRIPT, root], capture_output=True, text=True, timeout=150)
    states = [(name, "phone", "simulated", "Op") for name in ("Language", "语言", "Language")]
    assert result.stdout.strip() == f"0 {states!a}", result.stderr
    assert "Traceback" not in result.stderr
    assert read_saved_language(root) == "en"
