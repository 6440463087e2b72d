"""The base class of pages that consist of rows of charts and tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from ui.core.theme import px, set_role
from ui.plots.drawn.canvas import Drawable
from ui.plots.drawn.card import ChartCard
from ui.reports.table import TableCard, TableData
from ui.widgets.basic import Card, Item, Text, make_column, make_hint, make_row
from ui.workspaces.quality.view_model import QualityPage, QualityViewModel

TILES_PER_ROW = 4

CardContent = Drawable | TableData


@dataclass(frozen=True)
class PageContent:
    """One item for each card of a page. If `items` is empty, `note` is shown instead and explains how to get data."""

    items: Sequence[CardContent] = ()
    note: str = ""
    is_warning: bool = False


class DashboardPage(QualityPage):
    """`query(database, filter, **get_selection())` returns the page's content. It runs on the worker thread."""

    auto_refresh = True

    def __init__(self, view_model: QualityViewModel, query: Callable[..., PageContent]) -> None:
        super().__init__(view_model)
        self._query = query
        self.cards: list[ChartCard | TableCard] = []
        self.content = PageContent()
        self.note, self.empty_hint = Text(role="muted", wrap=True), make_hint()
        self._card_container, self._pages = QWidget(), QStackedWidget()
        self._pages.addWidget(Card(make_column(self.empty_hint)))
        self._pages.addWidget(self._card_container)

    def add_chart(self, on_clicked: Callable[[object], object] | None = None) -> ChartCard:
        card = ChartCard()
        card.target_clicked.connect(on_clicked or self.view_model.navigation_requested.emit)
        self.cards.append(card)
        return card

    def add_tile_row(self, height: int) -> QBoxLayout:
        tiles = [self.add_chart() for _ in range(TILES_PER_ROW)]
        for tile in tiles:
            tile.setFixedHeight(px(height))
        return build_row(*tiles)

    def add_table(self) -> TableCard:
        self.cards.append(card := TableCard())
        return card

    def arrange_rows(self, *rows: tuple[Item, int], header: Item = None) -> None:
        """Lay out `rows`, each with its stretch factor. `header` stays visible when the page has no data."""
        self._card_container.setLayout(build_column(*rows))
        self.setLayout(make_column(*([header] if header else []), self._pages, gap=10, grow=self._pages))

    def get_selection(self) -> dict[str, str | None]:
        """Return the values of the page's own controls, as keyword arguments for its query."""
        return {}

    def refresh_view(self) -> None:
        self.view_model.submit_query(
            "page",
            partial(self._query, **self.get_selection()),
            self.show_content,
            lambda text: self.show_content(PageContent(note=text)),
        )

    def show_content(self, content: PageContent) -> None:
        self.content = content
        self.empty_hint.setText("" if content.items else content.note)
        self.note.setText(content.note)
        # Some pages leave `note` out of their layout, where showing it would open it as a window.
        self.note.setVisible(bool(content.items and content.note))
        set_role(self.note, "warning" if content.is_warning else "muted")
        self._pages.setCurrentIndex(bool(content.items))
        for card, item in zip(self.cards, content.items, strict=False):
            card.show_content(item)  # type: ignore[arg-type]  # items are in the order of the cards


def build_row(*items: Item, stretches: Sequence[int] = (), gap: int = 10) -> QBoxLayout:
    """Return a horizontal layout of `items`, with equal widths unless `stretches` is given."""
    return _set_stretches(make_row(*items, gap=gap), stretches or [1] * len(items))


def build_column(*rows: tuple[Item, int]) -> QBoxLayout:
    """Return a vertical layout of (item, stretch factor) pairs."""
    return _set_stretches(make_column(*(item for item, _ in rows), gap=10), [stretch for _, stretch in rows])


def _set_stretches(layout: QBoxLayout, stretches: Sequence[int]) -> QBoxLayout:
    for index, stretch in enumerate(stretches):
        layout.setStretch(index, stretch)
    return layout
