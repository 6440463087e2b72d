"""Latency from the space bar to the three-step woofer's verdict, beyond its stimuli and pauses, over JACK."""

from benchmarks.cycle import ScriptedOperator, measure_series, open_jack_window
from benchmarks.workspace import build_atomically
from station.demo.preparation import prepare_demo
from station.store.store import Store

RECIPE = "woofer-sequence"


def measure_figures(workspace):
    if not (trained_root := workspace.directory / "sequence").exists():
        with build_atomically(trained_root) as staging_root, Store(staging_root) as store:
            prepare_demo(store, store.recipes.resolve_recipe(RECIPE))
    for stops, title in ((True, "three steps with stop_on_failure"), (False, "three steps")):
        with workspace.create_scratch_directory(trained_root) as root, Store(root) as store:
            recipe = store.recipes.resolve_recipe(RECIPE)
            recipe = recipe.model_copy(update={"cycle": recipe.cycle.model_copy(update={"stop_on_failure": stops})})
            store.register_recipe(recipe)
            with open_jack_window(store, recipe) as (window, rig):
                operator = ScriptedOperator(window, rig)
                operator.test_unit("good-first")  # includes the gain check
                # This defect sounds in the last step only, so every step plays.
                yield from measure_series(f", {title}", operator, workspace.size.cycle_count, bad_serial="leak-step3")
