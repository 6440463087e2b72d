"""Audits, alerts, users and diagnostics."""

from scripts.screenshots.helpers import copy_store, open_window, register_view, run_units, select_setup, wait_until_idle
from station.demo import preparation
from station.domain.recipe import Recipe
from station.recipe_editing.saving import save_recipe
from station.store.user_registry import Role


def open_isolated_window(window, *, with_users=False, **sections):
    """Return a new window on a copy of the store, for views that modify it."""
    store = copy_store(window.context.store.root)
    save_recipe(
        store,
        Recipe.model_validate(store.recipes.load_current_recipe(preparation.DEMO_RECIPE_NAME).model_dump() | sections),
    )
    if with_users:
        for name, role in (("Day shift", Role.OPERATOR), ("Auditor", Role.QA), ("Line engineer", Role.ENGINEER)):
            store.users.add_user(name, role, "2468")
    select_setup(window := open_window(store))
    return window


def sign_in(window, name):
    window.context.store.access.sign_in(name, "2468")
    window.context.user_changed.emit()


@register_view("operator-audit", in_docs=True)
def show_audit(window):
    window = open_isolated_window(window, with_users=True, audit={"rate": 1})
    sign_in(window, "Day shift")
    page = window.open_workspace("Test")
    page.serial_bar.lot.accept_scan("L2701")
    page.serial_bar.accept_scan("GOOD-0040")
    page.start_test()
    wait_until_idle(window)


@register_view("operator-alert")
def show_alert(window):
    window = open_isolated_window(window, serials={"alert_after_fails": 2})
    run_units(window, "RUB-0051", "RUB-0052")


@register_view("operator-refused")
def show_refused_retest(window):
    window = open_isolated_window(window, with_users=True, serials={"most_tests": 1})
    run_units(window, "RUB-0051", "RUB-0051")
    window.open_workspace("Test").serial_bar.allow_retest_button.click()


@register_view("people", in_docs=True)
def show_users(window):
    window = open_isolated_window(window, with_users=True)
    sign_in(window, "Line engineer")
    window.open_setup_page("users")


@register_view("check-up", delay_s=2)
def show_diagnostics(window):
    page = window.open_setup_page("diagnostics")
    select_setup(window)
    page.run_diagnostics()


@register_view("recipe-serials")
def show_serial_rules(window):
    window = open_isolated_window(window, serials={"pattern": "SN#{6}"})
    window.open_workspace("Recipe").open_page("line")


@register_view("operator-labelled-bad")
def show_labelled_bad(window):
    window = open_isolated_window(window)
    run_units(window, "GOOD-0053")
    window.open_workspace("Test").label_bar.select_next_defect()
    wait_until_idle(window)
    run_units(window, "GOOD-0053")
