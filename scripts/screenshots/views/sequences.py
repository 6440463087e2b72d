"""The three-step woofer."""

from functools import cache

from scripts.screenshots.helpers import (
    copy_store,
    create_directory,
    open_window,
    register_view,
    run_units,
    select_setup,
)
from scripts.screenshots.views.recipes import open_editor
from station.demo.preparation import prepare_demo
from station.store.store import Store

RECIPE_NAME = "woofer-sequence"


@cache
def create_trained_store():
    with Store(create_directory()) as store:
        prepare_demo(store, store.recipes.resolve_recipe(RECIPE_NAME))
    return store.root


@register_view("sequence-fail", in_docs=True)
def show_failed_step(_window):
    select_setup(window := open_window(copy_store(create_trained_store())), RECIPE_NAME)
    run_units(window, "LEAK-STEP3-0041")


@register_view("sequence-editor")
def show_step_editor(_window):
    open_editor(open_window(copy_store(create_trained_store())), recipe=RECIPE_NAME)
