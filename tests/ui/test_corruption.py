"""The window on a corrupt store."""

import pytest
from PySide6.QtCore import QSettings

from station.audio.devices import get_simulated_profile
from station.domain.verdict import Verdict
from station.store.user_registry import Role
from tests.ui.workspaces.operator.driver import OperatorDriver
from ui.core.language.loading import apply_station_language


def test_corrupt_settings_are_reported_and_backed_up(qtbot, window_store, open_window):
    (window_store.root / "window.ini").write_bytes(corrupted := b"[General]\nlot=A\n\xff\xfe\0\0\0")
    window = open_window()
    backup = window_store.root / "window.ini.damaged"
    assert str(backup) in window.toast.text()
    assert OperatorDriver(qtbot, window).run_test("good-1").sign is Verdict.PASS
    assert backup.read_bytes() == corrupted


@pytest.mark.parametrize("name", ["station.toml", "people/people.json", "calibrations/*/0001.json"])
def test_corruption_is_reported_at_startup(window_store, open_window, name):
    window_store.calibrations.add_profile(get_simulated_profile())
    window_store.users.add_user("Op", Role.OPERATOR, "1234")
    (window_store.root / "station.toml").touch()
    (path := min(window_store.root.glob(name))).write_bytes(bytes(99))
    apply_station_language(window_store.root)
    assert str(path) in open_window().toast.text()
    assert path.read_bytes() == bytes(99)


@pytest.mark.parametrize("text", ["2027-01-0", "2027-01-02T10:00", "2999-01-02T10:00:00+00:00"])
def test_invalid_or_future_shift_start_still_counts_units(qtbot, window_store, open_window, text):
    settings = QSettings(str(window_store.root / "window.ini"), QSettings.Format.IniFormat)
    for key in ("shift_start", "listening_output"):
        settings.setValue(key, text)
    settings.sync()
    operator, unit_counts = OperatorDriver(qtbot, open_window()), []
    operator.page.history.yield_card.show_yields = lambda yields, since: unit_counts.append(yields.unit_count)
    operator.run_test("good-1")
    operator.wait_until(lambda: 1 in unit_counts)
