import pytest

from station.integrations.settings import TcpSettings

RECIPE = """name = "unit"
sweep = { start_hz = 100, stop_hz = 8000, duration_s = 0.5, level_vrms = 1.5 }
channels = { ambient = 2 }
"""


@pytest.fixture
def run(buzzline, store, monkeypatch):
    """A function that runs a command on `store`. The window and `serve` are stubbed, so no socket is opened."""
    store.save_settings("tcp", TcpSettings(enabled=True, port=0))
    monkeypatch.setattr("ui.shell.app.run_window", lambda *_: 0)
    monkeypatch.setattr(
        "station.integrations.service.IntegrationService", lambda *_, **__: pytest.fail("serve started")
    )
    return lambda *arguments: buzzline(*arguments, "--store", store.root)


@pytest.fixture
def recipe_file(tmp_path):
    (path := tmp_path / "unit.toml").write_text(RECIPE)
    return path


def run_test(run, recipe, serial="GOOD-1", count=1):
    return run("test", recipe, "--device", "simulated", "--serial", serial, "--count", count, "--json")


@pytest.mark.parametrize("edit", ["", 'description = "edited"'])
def test_a_file_from_before_saved_limits_is_refused(run, store, recipe_file, recordings, tmp_path, edit):
    run_test(run, recipe_file, count=3)
    assert run("limits", recipe_file, "--offset-db", 3, "--save").status == 0
    recipe_file.write_text(RECIPE + edit)
    commands = [
        ("test", "--device", "simulated", "--serial", "A1"),
        ("judge", recordings / "good" / "G00.wav"),
        ("judge", recordings / "good" / "G00.wav", "--log"),
        ("shift-check", "--device", "simulated"),
        ("serve", "--device", "simulated"),
        ("window",),
        ("limits", "--offset-db", 3, "--save"),
        ("recipe export", "--out", tmp_path / "unit.buzzline"),
        *([("import", recordings)] if edit else []),
    ]
    for command, *arguments in commands:
        result = run(*command.split(), recipe_file, *arguments)
        assert (result.status, result.out) == (2, ""), command
        assert "version 2" in result.err
        assert ("recipe save FILE" if edit else 'recipe restore "unit" 1') in result.err
    assert store.recipes.list_versions("unit") == [1, 2]
    assert run_test(run, "unit", "REVERSED-1").get_column("verdict") == ["fail"]
    assert run("recipe", "save", recipe_file, "--json").get_column("version") == [3]
    assert run_test(run, recipe_file).get_column("verdict") == ["unjudged"]


def test_a_station_stores_a_new_recipe_but_never_a_new_version(run, store, recipe_file):
    assert [run("window", recipe_file).status for _ in range(2)] == [0, 0]
    recipe_file.write_text(RECIPE.replace("1.5", "2"))
    for command in ("window", "serve"):
        result = run(command, recipe_file, "--device", "simulated")
        assert (result.status, "current version 1" in result.err) == (2, True)
    assert store.recipes.list_versions("unit") == [1]


def test_an_edited_file_follows_a_version_that_came_from_a_file(run, store, recipe_file):
    for level_vrms in ("1.5", "2"):
        recipe_file.write_text(RECIPE.replace("1.5", level_vrms))
        assert run_test(run, recipe_file).get_column("verdict") == ["unjudged"]
    assert store.recipes.load_version("unit", 2).sweep.level_vrms == 2
    recipe_file.write_text(RECIPE)
    assert "version 2 has superseded" in run_test(run, recipe_file).err
