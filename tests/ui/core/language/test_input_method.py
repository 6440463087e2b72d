import pytest

from ui.widgets.forms import LabelledField
from ui.workspaces.recipes.fields import parse_number
from ui.workspaces.recipes.setting_forms import TimesField


@pytest.mark.parametrize(("text", "number"), [("1。5", 1.5), ("－２．５", -2.5), ("８ｋ", 8000), ("1，500", "1,500")])
def test_full_width_number_is_parsed(text, number):
    assert parse_number(text) == number


def test_full_width_times_are_parsed():
    assert TimesField.parse_text(None, "6：00，14：00、22：00") == ["06:00", "14:00", "22:00"]


def test_full_width_reading_is_parsed(qapp):
    assert LabelledField("Volts", "V", "2。83").number == 2.83
