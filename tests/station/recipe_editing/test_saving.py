import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.common.errors import StationError
from station.domain.recipe_file import dump_recipe, format_recipe, parse_recipe
from station.recipe_editing.judge_changes import compute_judge_changes
from station.recipe_editing.recipe_values import apply_settings, validate_values
from station.recipe_editing.saving import load_version_history, merge_newer_version, save_recipe
from tests.station.recipe_editing.conftest import make_small_judge, modify_recipe

COMMENTED_TOML = """# Agreed with the customer
name = "p"
sweep.start_hz = 100 # the cone's limit
sweep.stop_hz = 8000
sweep.duration_s = 0.5
sweep.level_vrms = 1.5 # from the data sheet
cycle = { max_takes = 2 }

[checks.thd] # tightened in March
upper = [
  [200, -20], # the knee
  [4000, -30],
]

[channels]
microphone = 1

[checks.polarity]
"""
SETTINGS = [
    "sweep.level_vrms=2",
    "description=a # b",
    "cycle.max_level_vrms=9",
    "channels.ambient=2",
    "checks.polarity=",
    "checks.h2.upper=[[200, -20], [900, -25]]",
    "checks.thd.lower=[[200, -90], [900, -95]]",
    "checks.sensitivity={start_hz=500, stop_hz=900, min=80}",
    "shift_check={golden_serial='1', bad_serial='2', shift_starts=['06:00']}",
]


@given(st.lists(st.sampled_from(SETTINGS), unique=True))
def test_comments_are_preserved_and_text_matches_recipe(settings):
    recipe = modify_recipe(parse_recipe(COMMENTED_TOML, ""), *settings)
    text = format_recipe(recipe, COMMENTED_TOML)
    assert parse_recipe(text, "") == recipe
    assert all(comment in text for comment in ("customer", "cone's limit", "data sheet", "March", "knee"))
    assert format_recipe(recipe, text) == text


def test_version_history_lists_author_and_changes(store):
    first = parse_recipe(COMMENTED_TOML, "")
    assert [save_recipe(store, first, COMMENTED_TOML, user_name="ann") for _ in range(2)] == [1, 1]
    assert save_recipe(store, modify_recipe(first, "sweep.level_vrms=2", "checks.thd=")) == 2
    assert "level_vrms = 2.0 # from the data sheet" in store.recipes.read_text("p")
    assert save_recipe(store, first, store.recipes.read_text("p", 1)) == 3
    assert store.recipes.read_text("p") == store.recipes.read_text("p", 1)
    versions = load_version_history(store, "p")
    assert (versions[0].user_name, versions[1].changes) == (
        "ann",
        ("sweep.level_vrms: 1.5 to 2", "checks.thd: removed"),
    )


def test_sweep_change_retires_judge_on_confirmation_and_revert_reactivates_it(store_with_judge, phone):
    store_with_judge.judges.start_shadow(
        phone, store_with_judge.judges.add_judge("phone", make_small_judge(phone), simulated=False).version
    )
    higher_level_recipe = modify_recipe(phone, "sweep.level_vrms=2")
    assert not str(compute_judge_changes(store_with_judge, modify_recipe(phone, "judge.miss_cost=7")))
    with pytest.raises(StationError, match="retires judge 1 and ends the shadow run of judge 2"):
        save_recipe(store_with_judge, higher_level_recipe)
    assert (
        store_with_judge.recipes.load_current_recipe("phone"),
        store_with_judge.judges.get_deployed_versions("phone", simulated=False),
    ) == (phone, (1, 2))

    save_recipe(store_with_judge, higher_level_recipe, may_retire=True)
    assert store_with_judge.judges.get_deployed_versions("phone", simulated=False) == (None, None)
    save_recipe(store_with_judge, modify_recipe(phone, "sweep.level_vrms=1"))
    assert "reactivates judge 1" in str(compute_judge_changes(store_with_judge, phone))
    save_recipe(store_with_judge, phone)
    assert store_with_judge.judges.load_deployed_judges(phone, simulated=False).active.version == 1


def test_edit_is_merged_with_a_newer_version(store, phone):
    base_values, edited = dump_recipe(phone), modify_recipe(phone, "description=edited")
    save_recipe(store, phone)
    assert merge_newer_version(store, edited, base_values) is None
    save_recipe(store, newer := modify_recipe(phone, "description=newer", "judge.miss_cost=7"))
    conflict = merge_newer_version(store, edited, base_values)
    assert (conflict.version, conflict.recipe) == (2, newer)
    assert conflict.merged_values == dump_recipe(modify_recipe(edited, "judge.miss_cost=7"))


def test_manually_retired_judge_is_not_reactivated(store_with_judge, phone):
    higher_level_recipe = modify_recipe(phone, "sweep.level_vrms=2")
    save_recipe(store_with_judge, higher_level_recipe, may_retire=True)
    save_recipe(store_with_judge, phone)
    store_with_judge.judges.retire_judge("phone", simulated=False)
    for recipe in (phone, higher_level_recipe, phone):
        save_recipe(store_with_judge, recipe)
        assert store_with_judge.judges.get_deployed_versions("phone", simulated=False) == (None, None)


def test_corrupt_version_is_listed_and_can_be_replaced(store, phone):
    store.register_recipe(phone)
    store.register_recipe(modify_recipe(phone, "description=new"))
    store.recipes.files.get_path("phone", 2).write_text("name = [")
    assert "not valid TOML" in load_version_history(store, "phone")[1].changes[0]
    assert save_recipe(store, phone) == 3


@pytest.mark.parametrize(
    ("setting", "key"),
    [
        ("sweep.stop_hz=30000", "sweep.stop_hz"),
        ("sweep.duration_s=fast", "sweep.duration_s"),
        ("sweep.level_vrms=100", "sweep.level_vrms"),
        ("sweep.level_vrms=", "sweep.level_vrms"),
        ("checks.thd.upper=[[10, 0], [200, 0]]", "checks.thd"),
        ("checks.qts={min=2, max=1}", "checks.qts.min"),
    ],
)
def test_validation_error_is_reported_at_its_key(phone, setting, key):
    recipe, errors = validate_values(apply_settings(dump_recipe(phone), [setting]))
    assert (recipe, [".".join(entry) for entry in errors]) == (None, [key])
