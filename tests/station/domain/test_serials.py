import pytest

from station.common.errors import StationError
from station.domain.serials import clean_serial, increment_serial


@pytest.mark.parametrize(
    ("serial", "expected"),
    [("007", "008"), ("SN0099", "SN0100"), ("99", "100"), ("L12-009-X", "L12-010-X"), ("甲9", "甲10"), ("AB", "AB-2")],
)
def test_last_number_is_incremented(serial, expected):
    assert increment_serial(serial) == expected


@pytest.mark.parametrize("serial", ["", " \t", "a\0b", "\udcff", "1" * 201])
def test_invalid_serial_is_rejected(serial):
    with pytest.raises(StationError, match="serial"):
        clean_serial(serial)
