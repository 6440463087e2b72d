"""Incremental construction of pages that would otherwise block the event loop."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import cast

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

# Yields wherever the event loop may run, and returns the object that it built.
type BuildSteps[T] = Generator[None, None, T]


class StagedWidget(QWidget):
    """The window runs `build_stages` to completion before it shows the page, and processes events at each yield."""

    def build_stages(self) -> Iterator[None]:
        raise NotImplementedError


def run_in_stages(owner: QObject, steps: Iterator[None]) -> None:
    """Run the first step now, and each further step in a later iteration of the event loop."""
    for _ in steps:
        QTimer.singleShot(1, owner, lambda: run_in_stages(owner, steps))
        return


@contextmanager
def defer_layout(widget: QWidget) -> Iterator[None]:
    """Suspend layout while several children are shown. Qt would otherwise lay out the whole window for each."""
    layouts, ancestor = [], cast("QWidget | None", widget)
    while ancestor is not None:
        if (layout := ancestor.layout()) is not None and layout.isEnabled():
            layout.setEnabled(False)
            layouts.append(layout)
        ancestor = ancestor.parentWidget()
    try:
        yield
    finally:
        for layout in layouts:
            layout.setEnabled(True)
            layout.invalidate()
        for layout in layouts:
            layout.activate()
