import copy
import json
import pickle
import re

import pytest

from calibration.errors import CalibrationError
from calibration.message import Message, deserialize_message, join_messages, serialize_message
from calibration.profile import CalibrationProfile
from station.checks.formatting import build_failure_reason
from station.common.errors import StationError
from station.domain.recipe_file import read_recipe
from station.domain.verdict import DEFECT_KINDS, CheckResult, Verdict, deserialize_reason, serialize_reason
from ui.core.language import messages
from ui.core.language.catalogue import CatalogueKey
from ui.core.language.messages import translate

TRANSLATIONS = {
    "good": "良品",
    "bad": "不良品",
    "Try again.": "请重试。",
    "{0} is {1} now.": "{0} 现为{1}。",
    "It failed: {0}": "失败：{0}",
    "Write {{6}} for {0}.": "{0} 写 {{6}}。",
    "{0}; {1}": "{0}；{1}",
}


@pytest.fixture
def small_catalogue(monkeypatch):
    catalogue = {CatalogueKey(source): text for source, text in TRANSLATIONS.items()}
    monkeypatch.setattr(messages, "_translations", catalogue | {CatalogueKey("good", "signal"): "正常"})


def test_string_value_equals_the_f_string():
    level, digits, name = 1.256, 2, "a{b}"
    message = Message(t"{name!r:>8} is {level:+.{digits}f} dB {{x}}")
    assert message == f"{name!r:>8} is {level:+.{digits}f} dB {{x}}"
    assert (message.template, message.values) == ("{0} is {1} dB {{x}}", ("  'a{b}'", "+1.26"))
    with pytest.raises(AttributeError, match="immutable"):
        message.template = "{0}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Try again.", "请重试。"),
        ("No entry {x}", "No entry {x}"),
        (t"No entry for {'good':t}.", "No entry for good."),
        (t"{'good'} is {'bad':t} now.", "good 现为不良品。"),
        (t"{'C:\\线 1\\{0} %s'} is {Message('good')} now.", "C:\\线 1\\{0} %s 现为良品。"),
        (t"Write {{6}} for {'x'}.", "x 写 {6}。"),
        (t"It failed: {StationError('Try again.')}", "失败：请重试。"),
        (t"It failed: {StationError(t'{1} is {"bad":t} now.')}", "失败：1 现为不良品。"),
        (join_messages("; ", ["good", "other", "bad"]), "良品；other；不良品"),
        (join_messages("; ", []), ""),
    ],
)
def test_only_messages_among_the_values_are_translated(small_catalogue, source, expected):
    assert translate(source) == expected


def test_disambiguation_selects_the_translation(small_catalogue):
    assert (translate("good"), translate("good", "signal")) == ("良品", "正常")


def test_long_list_is_joined_without_deep_recursion(small_catalogue):
    assert translate(join_messages("; ", ["bad"] * 3000)) == "；".join(["不良品"] * 3000)


@pytest.mark.parametrize(
    "round_trip",
    [
        copy.deepcopy,
        lambda message: str(pickle.loads(pickle.dumps(StationError(message)))),
        lambda message: deserialize_message(json.loads(json.dumps(serialize_message(message)))),
    ],
)
def test_template_and_values_survive_a_round_trip(small_catalogue, round_trip):
    message = round_trip(Message(t"{'good'} is {'bad':t} now."))
    assert (message, translate(message)) == ("good is bad now.", "good 现为不良品。")


def test_english_is_unchanged():
    assert translate(t"{1} is {'bad':t} now.") == "1 is bad now."


def test_verdicts_and_defect_types_are_translated(chinese):
    assert not any(translate(word).isascii() for word in (*Verdict, *DEFECT_KINDS))


def test_stored_reason_keeps_its_values(chinese):
    reason = build_failure_reason(CheckResult("response", 91.26, 80, 90, "dB SPL", hz=1250))
    stored = json.loads(json.dumps(serialize_reason(reason)))
    assert deserialize_reason(stored) == reason
    assert translate(deserialize_reason(stored).text) == "频响在 1250 Hz 处为 91.3 dB SPL，高于门限 90.0 dB SPL"


def test_reason_stored_without_a_template_shows_its_english_text(chinese):
    assert translate(deserialize_reason({"code": "thd", "text": "THD is -30 dB"}).text) == "THD is -30 dB"


def test_nested_error_is_fully_translated(chinese):
    with pytest.raises(CalibrationError) as raised:
        CalibrationProfile(device="声卡", output_volts_at_full_scale=5000)
    assert translate(str(raised.value)).startswith("输出 5000 V（满量程） 不合理")
    assert not re.search("[a-z]{3}", translate(str(raised.value)))


def test_each_error_in_a_recipe_is_translated(chinese, tmp_path):
    path = tmp_path / "good 配方.toml"
    path.write_text("[sweep]\nstart_hz = -1\nstop_hz = 8000\nduration_s = 0.5\nlevel_vrm = 1", "utf-8")
    with pytest.raises(StationError) as raised:
        read_recipe(path)
    heading, *errors = translate(str(raised.value)).splitlines()
    assert heading == f"配方 {path} 无法使用："
    assert "  sweep.level_vrm：未知的键。是否应为 level_vrms？" in errors
    assert not re.search("[a-z] [a-z]", "".join(errors))
