from station.store.store import Store
from tests.station.reporting.history_builder import HistoryBuilder
from tests.station.reporting.sequence_history import QUIET, STEP_NAMES, add_sequence_history


def test_command_takes_a_step_name_and_an_interval(buzzline, tmp_path):
    with Store(tmp_path / "store") as store:
        add_sequence_history(history := HistoryBuilder(store))
        history.write_pending()

    def run_report(*arguments):
        return buzzline("report", "small", "--store", store.root, "--json", *arguments)

    assert run_report("--view", "steps").get_column("failed") == [1, 3, 1]
    assert run_report("--view", "failed", "--step", "LEAK").get_column("serial") == ["both"]
    assert run_report("--view", "drift", "--step", "day", "--step", "quiet").get_column("step") == [QUIET]
    assert run_report("--view", "control", "--check", "tone_thd", "--step", "quiet").get_column("mean") == [-41]
    result = run_report("--step", "soft")
    assert result.status != 0
    assert ", ".join(STEP_NAMES) in result.err + result.out
