import sys

import pytest
from rich.text import Text

from ui.cli.common.output import print_output, track_progress


def run_job():
    with track_progress("Judging") as on_progress:
        for index in (1, 2):
            on_progress(index, 2)
            print_output(True, {"index": index}, "")


@pytest.fixture
def no_throttling(monkeypatch):
    monkeypatch.setattr("ui.cli.common.output.PROGRESS_BAR_INTERVAL_S", 0)
    monkeypatch.setattr("ui.cli.common.output.PROGRESS_LOG_INTERVAL_S", 0)


def test_log_gets_plain_progress_lines(no_throttling, capsys):
    run_job()
    assert capsys.readouterr() == ('{"index": 1}\n{"index": 2}\n', "Judging: 1 of 2\nJudging: 2 of 2\n")


def test_terminal_gets_bar_and_stdout_stays_json(no_throttling, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    run_job()
    stdout, stderr = capsys.readouterr()
    assert stdout == '{"index": 1}\n{"index": 2}\n'
    assert "Judging" in stderr
    assert "2/2" in Text.from_ansi(stderr).plain


def test_short_job_shows_no_progress(capsys, monkeypatch):
    monkeypatch.setattr("ui.cli.common.output.PROGRESS_LOG_INTERVAL_S", float("inf"))
    run_job()
    assert capsys.readouterr().err == ""
