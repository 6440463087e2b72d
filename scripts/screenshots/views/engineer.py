"""The engineer's workspace. Uses a copy of the demo store, so that other views are unaffected."""

from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np
import soundfile

from scripts.screenshots.helpers import (
    copy_store,
    create_directory,
    open_window,
    process_events,
    register_view,
    select_setup,
    wait_until,
)
from station.demo import preparation
from station.domain.verdict import Label
from station.judge.core.model import Method
from station.judge.core.options import TrainingOptions
from station.sequencer.sequencer import TestSequencer
from station.simulator.ambient_noise import EVENT_KINDS, AmbientNoise, generate_event_noise, generate_steady_noise
from station.simulator.hardware import SIMULATED
from station.simulator.line import SimulatedLine
from station.simulator.spectrum import get_frequency_grid
from station.training.review_queue import ReviewReason
from station.training.store_training import train_from_store
from station.training.take_queries import find_take
from ui.workspaces.engineer.workspace import PAGES


@cache
def build_production_store(root):
    """Return a store with the paper's network active, the default network in shadow, and one wrong label."""
    store = copy_store(root)
    recipe = store.recipes.resolve_recipe(preparation.DEMO_RECIPE_NAME)
    store.label_take(find_take(store, recipe, "T001040"), Label.GOOD, user_name=preparation.SIMULATOR_USER_NAME)
    for method, deploy in ((Method.PAPER, store.judges.activate_judge), (Method.NETWORK, store.judges.start_shadow)):
        trained = train_from_store(
            store, recipe, TrainingOptions(method=method), simulated=True, user_name=preparation.SIMULATOR_USER_NAME
        )
        deploy(recipe, trained.stored.version, preparation.SIMULATOR_USER_NAME)
    with TestSequencer.open(store, recipe, SIMULATED) as sequencer:
        for number in range(100, 240):
            sequencer.run(f"SN{number:06}")
        for serial in ("RUB-0240", "LEAK-0241", "PARTICLE-0242", "BUZZ-0243"):
            sequencer.run(serial)
    return store


def open_engineer_page(window, page, recipe=preparation.DEMO_RECIPE_NAME, store=None):
    window = open_window(store or build_production_store(window.context.store.root))
    select_setup(window, recipe)
    workspace = window.open_workspace("Engineer")
    workspace.user_name_field.setText(preparation.SIMULATOR_USER_NAME)
    workspace.open_page(workspace.get_page(page))
    process_events(1.5)
    return workspace.get_page(page)


@register_view("engineer-listen", in_docs=True)
def show_review(window):
    page = open_engineer_page(window, "review")
    wait_until(lambda: page.current_take)
    page.queue_list.row_list.row_selected.emit(
        [entry.reason for entry in page.queue_list.entries].index(ReviewReason.SUSPECTED_LABEL_ERROR)
    )
    wait_until(lambda: page.current_take and page.unit_view.spectrogram and page.unit_view.plots["response"].lines)


@register_view("engineer-import")
def show_import(window):
    page = open_engineer_page(window, "import", "tweeter")
    directory, line = create_directory(), SimulatedLine(page.view_model.recipe.sweep)
    take = line.simulate_take(line.make_unit("1"))
    soundfile.write(directory / "1.wav", list(zip(*take.channels.values(), strict=True)), take.rate_hz)
    (directory / "labels.csv").write_text("file;result\n1.wav;OK\n2.wav;NG\n3.wav;OK?\n")
    page.start_import(directory / "labels.csv", has_recordings=True)
    wait_until(lambda: not page.job_bar.running)


@register_view("engineer-train", in_docs=True, delay_s=0)
def show_training(window):
    page = open_engineer_page(window, "train")
    page.train_button.click()
    wait_until(lambda: len(page.loss_plot.log_losses) > 5 or not page.job_bar.running)


@register_view("engineer-compare", in_docs=True)
def show_comparison(window):
    page = open_engineer_page(window, "compare")
    wait_until(lambda: not page.job_bar.running)
    return page


@register_view("engineer-threshold")
def show_threshold(window):
    page = show_comparison(window)
    process_events(0.3)
    page.comparison_view.slider.setValue(-60)


@register_view("engineer-line")
def show_line(window):
    open_engineer_page(window, "deployment")


@register_view("engineer-noises", in_docs=True, delay_s=1)
def show_noises(window):
    store = copy_store(window.context.store.root)
    recipe = store.recipes.resolve_recipe(preparation.DEMO_RECIPE_NAME)
    with TestSequencer.open(store, recipe, SIMULATED) as sequencer:
        sequencer.fixture.line = replace(sequencer.fixture.line, ambient=AmbientNoise(event_db_spl=(96, 102)))
        for number, kind in enumerate(2 * EVENT_KINDS, 300):
            sequencer.run(f"{kind.upper()}-{number:04}")
    page = open_engineer_page(window, "ambient_noise", store=store)
    wait_until(lambda: page.current_take)
    for _ in range(3):
        page.confirm_button.click()


@register_view("engineer-sounds", in_docs=True)
def show_sounds(window):
    directory = create_directory() / "Simulated ambient noise"
    grid, rng = get_frequency_grid(16000, 16000), np.random.default_rng(0)
    for kind, number in product(EVENT_KINDS, range(12)):
        (directory / kind).mkdir(parents=True, exist_ok=True)
        spectrum = generate_event_noise(
            kind, AmbientNoise(event_db_spl=(54, 76)), grid, 8000, rng
        ) + generate_steady_noise(AmbientNoise(), grid, rng)
        soundfile.write(directory / kind / f"{kind}{number}.wav", grid.to_samples(spectrum), grid.rate_hz, "FLOAT")
    page = open_engineer_page(window, "sound_classification", store=window.context.store)
    page.set_path_setting("sounds_source", [str(directory)])
    page.evaluate_button.click()
    wait_until(lambda: not page.job_bar.running)


for name in PAGES:
    register_view(f"engineer-empty-{name}")(partial(open_engineer_page, page=name, recipe="headphone"))
