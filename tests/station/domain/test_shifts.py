from datetime import datetime, time

import pytest

from station.domain.shifts import QualitySettings, Shift, find_last_boundary, find_shift_start, read_yield_start

DAY = Shift(name="day", start=time(8), end=time(16))
NOON = Shift(name="noon", start=time(11), end=time(13))
WHOLE_DAY = Shift(name="whole day", start=time(7), end=time(7))


def make_time(day, hour, minute=0):
    return datetime(2027, 3, day, hour, minute).astimezone()


def test_a_night_shift_runs_across_midnight():
    starts = (time(22), time(6))
    assert find_last_boundary(starts, make_time(2, 5, 59)) == datetime(2027, 3, 1, 22)
    assert find_last_boundary(starts, make_time(2, 6)) == datetime(2027, 3, 2, 6)


@pytest.mark.parametrize(
    ("shifts", "hour", "expected_day", "expected_hour"),
    [
        (QualitySettings().shifts, 3, 1, 22),
        (QualitySettings().shifts, 14, 2, 14),
        ([DAY], 17, 2, 16),
        ([DAY], 7, 1, 16),
        ([DAY, NOON], 12, 2, 11),
        ([DAY, NOON], 14, 2, 8),
        ([WHOLE_DAY], 6, 1, 7),
        ([], 6, 2, 0),
    ],
)
def test_shift_start_handles_gaps_and_overlaps(shifts, hour, expected_day, expected_hour):
    assert find_shift_start(shifts, make_time(2, hour)) == make_time(expected_day, expected_hour)


@pytest.mark.parametrize(("reset_hour", "expected_hour"), [(13, 14), (15, 15), (17, 14)])
def test_a_reset_applies_only_within_the_current_shift(tmp_path, reset_hour, expected_hour):
    reset_time = make_time(2, reset_hour).isoformat()
    assert read_yield_start(tmp_path, make_time(2, 16), reset_time) == make_time(2, expected_hour)


@pytest.mark.parametrize(("shifts", "expected_hour"), [('[{name = "a", start = "09:00", end = "21:00"}]', 9), ("1", 0)])
def test_yield_starts_with_the_configured_shift_or_at_midnight_if_it_is_invalid(tmp_path, shifts, expected_hour):
    (tmp_path / "station.toml").write_text(f"[quality]\nshifts = {shifts}\n")
    assert read_yield_start(tmp_path, make_time(2, 16), "") == make_time(2, expected_hour)
