import logging
import re
import subprocess
import sys

import pytest

from station.common.log import BACKUP_COUNT, RotatingLogHandler

SCRIPT_PREAMBLE = (
    "import logging, pathlib, sys, threading\n"
    "from station.common import log; log.start_logging(pathlib.Path(sys.argv[1]))\n"
)


def write_log_line(path, text):
    RotatingLogHandler(path).handle(logging.makeLogRecord({"msg": text}))


def test_concurrent_processes_lose_no_line_during_rotation(tmp_path):
    code = SCRIPT_PREAMBLE + "logging.getLogger().handlers[0].maxBytes = 6000\n"
    code += "for n in range(80): logging.getLogger('station').info('line %s-%s', sys.argv[2], n)"
    writers = [subprocess.Popen([sys.executable, "-c", code, tmp_path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    files = list(tmp_path.glob("logs/*.log"))
    lines = re.findall(r"INFO \[\d+\] station: line (\w-\d+)\n", "".join(file.read_text() for file in files))
    assert len(files) > 2
    assert len(lines) == len(set(lines)) == 240


def test_only_the_newest_log_files_are_retained(tmp_path, monkeypatch):
    monkeypatch.setattr("station.common.log.MAX_BYTES", 1)
    for number in range(9):
        write_log_line(tmp_path / "a.log", f"entry {number}")
    assert len(list(tmp_path.glob("*.log"))) == BACKUP_COUNT + 1
    assert [(tmp_path / name).read_text()[-2] for name in ("a.log", "a.1.log", "a.5.log")] == ["8", "7", "3"]


def test_unhandled_errors_are_logged(tmp_path):
    code = (
        SCRIPT_PREAMBLE + "thread = threading.Thread(target=lambda: {}['扬声器']); thread.start(); thread.join(); 1 / 0"
    )
    process = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True)
    text = (tmp_path / "logs" / "buzzline.log").read_text("utf-8")
    assert "KeyError: '扬声器'" in text
    assert "ZeroDivisionError" in text
    assert b"ZeroDivisionError" in process.stderr


@pytest.mark.parametrize(
    "text",
    ["postgresql://qa:hunter2@db/x", "postgresql://qa:a@hunter2@db", "password=hunter2 x", '{"token": "a hunter2"}'],
)
def test_secrets_are_not_logged(tmp_path, text):
    write_log_line(tmp_path / "a.log", text)
    assert "***" in (tmp_path / "a.log").read_text()
    assert "hunter2" not in (tmp_path / "a.log").read_text()


def test_an_unwritable_log_raises_no_error(tmp_path, capsys):
    (tmp_path / "file").touch()
    write_log_line(tmp_path / "file" / "a.log", "lost")
    assert capsys.readouterr().err == ""


def test_debug_level_does_not_log_the_log_files_lock(tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(logging.getLogger(), "handlers", [RotatingLogHandler(tmp_path / "a.log")])
    logging.getLogger("other").debug("once")
    assert len((tmp_path / "a.log").read_text().splitlines()) == 1
