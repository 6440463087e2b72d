"""Capture screenshots of the window on the demo's simulated station.

    uv run python -m scripts.screenshots                       # those in the docs, to docs/images
    uv run python -m scripts.screenshots --all --out DIR --scale 2

To add a view, write a function in views/ that brings the window into that state, and decorate it with
@register_view("name").
"""

import argparse
import fnmatch
import importlib
import os
import pkgutil
from pathlib import Path

from scripts.screenshots import views
from scripts.screenshots.helpers import OPEN_WINDOWS, VIEWS, create_directory, open_window, process_events
from station.demo import preparation
from station.store.store import Store
from ui.core.application import get_application
from ui.core.language.catalogue import ENGLISH, LANGUAGE_NAMES
from ui.core.language.loading import apply_language


def main():
    for module in pkgutil.iter_modules(views.__path__, f"{views.__name__}."):
        importlib.import_module(module.name)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(VIEWS)}, or a pattern such as 'operator-*'")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "docs" / "images")
    parser.add_argument("--scale", default="1")
    parser.add_argument("--language", choices=LANGUAGE_NAMES, default=ENGLISH)
    parser.add_argument("--store", type=Path, help="reuse this demo store between runs")
    options = parser.parse_args()
    names = [name for pattern in options.names for name in fnmatch.filter(VIEWS, pattern)]
    if options.names and not names:
        parser.error("no view has that name")
    names = names or [name for name, (_, in_docs, _) in VIEWS.items() if in_docs or options.all]
    os.environ["QT_SCALE_FACTOR"] = options.scale
    os.environ["LOGNAME"] = "simulator"  # keeps the developer's login name out of the screenshots
    options.out.mkdir(parents=True, exist_ok=True)
    get_application(offscreen=True)
    apply_language(options.language)
    with Store(options.store or create_directory()) as store:
        recipe = store.recipes.resolve_recipe(preparation.DEMO_RECIPE_NAME)
        if not preparation.is_ready(store, recipe):
            preparation.prepare_demo(store, recipe)
        for name in names:
            prepare_view, _, delay_s = VIEWS[name]
            prepare_view(open_window(store))
            process_events(delay_s)
            OPEN_WINDOWS[-1].grab().save(str(options.out / f"{name}.png"))
            while OPEN_WINDOWS:
                OPEN_WINDOWS.pop().close()
            print(options.out / f"{name}.png")


if __name__ == "__main__":
    main()
