from dataclasses import dataclass, field

import pytest

from station.common.keys import from_dict, key, to_dict


@dataclass
class Limit:
    upper_db: float = field(metadata=key("high"))
    lower_db: float = field(default=0, metadata=key("low"))


@dataclass
class Report:
    limits: object = field(metadata=key("checks"))


def test_nested_dataclasses_are_written_by_key():
    expected = {"checks": {"thd": ([{"high": 3, "low": 1}],)}}
    assert to_dict(Report({"thd": ([Limit(3, 1)],)})) == expected


def test_fields_are_read_by_key_with_defaults():
    assert from_dict(Limit, {"high": 3}) == Limit(upper_db=3, lower_db=0)


@pytest.mark.parametrize("mapping", [{"upper_db": 3}, {"high": 3, "other": 1}, {}, [], None])
def test_unknown_keys_missing_keys_and_non_mappings_raise_type_error(mapping):
    with pytest.raises(TypeError):
        from_dict(Limit, mapping)


def test_a_field_without_a_key_is_named():
    @dataclass
    class Unkeyed:
        level_db: float

    with pytest.raises(TypeError, match="level_db"):
        to_dict(Unkeyed(1))
