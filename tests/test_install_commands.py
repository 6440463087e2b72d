"""`uv tool install` ignores .python-version, so every install command that users see must name the version."""

import re
from pathlib import Path

import pytest

from station.common.errors import StationError
from station.common.extras import require_extra

ROOT = Path(__file__).parents[1]
PYTHON_OPTION = f"--python {(ROOT / '.python-version').read_text().strip()} "


def test_missing_extra_error_names_the_python_version():
    with pytest.raises(StationError, match=re.escape(f"uv tool install {PYTHON_OPTION}")):
        require_extra("plant", "module_that_is_not_installed")


def test_documented_install_commands_name_the_python_version():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    commands = [
        command for page in pages for command in re.findall(r"uv tool install [^`\n]+", page.read_text("utf-8"))
    ]
    assert commands
    assert [command for command in commands if PYTHON_OPTION not in command] == []
