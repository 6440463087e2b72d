import pytest
import typer

from ui.cli.main import app


def iterate_groups(command, command_path=()):
    if hasattr(command, "commands"):
        yield command_path
        for name, subcommand in command.commands.items():
            yield from iterate_groups(subcommand, (*command_path, name))


@pytest.mark.parametrize("command_path", list(iterate_groups(typer.main.get_command(app))), ids=" ".join)
def test_no_summary_is_truncated_at_80_columns(buzzline, monkeypatch, command_path):
    monkeypatch.setenv("COLUMNS", "80")
    summaries = buzzline(*command_path, "--help").out.split("Commands:\n")[1].splitlines()
    assert summaries
    assert [line for line in summaries if line.endswith("...")] == []
