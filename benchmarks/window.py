"""The longest stall while each page of each workspace is opened for the first time, on a store with many labels."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QButtonGroup, QStackedWidget

from benchmarks.figures import Figure
from benchmarks.stalls import MAX_STALL_MS, StallMonitor, open_ready_window, wait_until_idle
from benchmarks.workspace import RECIPE
from station.simulator.hardware import SIMULATED
from station.store.store import Store
from ui.shell.registry import WORKSPACES
from ui.workspaces.recipes.workspace import RecipeWorkspace


def measure_figures(benchmark_workspace):
    with (
        benchmark_workspace.create_scratch_directory(benchmark_workspace.get_large_store()) as root,
        Store(root) as store,
        open_ready_window(store, store.recipes.resolve_recipe(RECIPE), SIMULATED) as window,
    ):
        monitor = StallMonitor()
        for workspace, tab in zip(WORKSPACES, _find_direct_child(window, QButtonGroup).buttons(), strict=True):
            stall_by_page = {"its tab": _measure_stall(monitor, tab.click)}
            for title, click in _list_pages(_find_direct_child(window, QStackedWidget).currentWidget()):
                stall_by_page[title] = _measure_stall(monitor, click)
            if len(stall_by_page) == 1:  # Test has no pages and is already open; the `cycle` benchmark covers it
                continue
            worst = sorted(stall_by_page, key=stall_by_page.get, reverse=True)
            reported_pages = [title for title in worst if title == worst[0] or stall_by_page[title][0] > MAX_STALL_MS]
            note = "; ".join(
                "{}: {:.0f} ms, {:.0f} ms of CPU time".format(title, *stall_by_page[title]) for title in reported_pages
            )
            figure_title = f"Longest stall in {workspace.title}, {len(stall_by_page) - 1} pages"
            yield Figure(figure_title, stall_by_page[worst[0]][0], "ms", MAX_STALL_MS, note=note)


def _find_direct_child(widget, widget_type):
    return next((child for child in widget.children() if isinstance(child, widget_type)), None)


def _list_pages(workspace):
    if isinstance(workspace, RecipeWorkspace):
        index = workspace.page_list
        return [(index.item(row).text(), partial(index.setCurrentRow, row)) for row in range(index.count())]
    group = _find_direct_child(workspace, QButtonGroup)
    return [(button.text() or button.accessibleName(), button.click) for button in group.buttons()] if group else []


def _measure_stall(monitor, click):
    monitor.pop_max_stall_ms()
    QTimer.singleShot(0, click)
    wait_until_idle()
    return monitor.pop_max_stall_ms()
