"""The playground: the user's own tunes and queries, in any view, with no code to write."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from melsim_core.collection import Collection
from melsim_core.io.export import as_table
from melsim_core.io.load import Source
from melsim_core.melody import Melody
from melsim_core.search.evaluation import Query, evaluate
from melsim_core.search.experiments import Sweep
from melsim_core.search.index import Index
from melsim_core.search.method import METHODS, Method, method
from melsim_core.search.singer import Singer
from melsim_core.sound import require_tune
from melsim_core.table import Table
from melsim_core.track import PitchTrack, Sung, as_notes
from melsim_core.ui.answers import Answers
from melsim_core.ui.base import Message, Panel, Wiring, button, row
from melsim_core.ui.contest import Contest
from melsim_core.ui.controls import dropdown
from melsim_core.ui.curves import Curves
from melsim_core.ui.explorer import Explorer
from melsim_core.ui.landscape import Landscape
from melsim_core.ui.measuring import Samples
from melsim_core.ui.ngrams import NGrams, Shortlist
from melsim_core.ui.plots import Picture, draw_roll, draw_text
from melsim_core.ui.recorder import Recorder
from melsim_core.ui.shelves import Queries, Shelf, Tunes
from melsim_core.ui.stepper import Stepper
from melsim_core.ui.transfer import Download
from melsim_core.ui.worker import Worker

PAGES = ("1. Tunes", "2. Queries", "3. Right answers", "4. Search")
VIEWS = {
    "Explorer": "a ranking, its matrix and the MRR",
    "Stepper": "one matrix, cell by cell",
    "Recorder": "hum a query",
    "Contest": "every method side by side",
    "Landscape": "the MRR over two costs",
    "Samples": "how far an MRR can be trusted",
    "NGrams": "shared patterns",
    "Shortlist": "filter, then align",
    "Curves": "the first notes as splines",
}
SIMULATED = 100  # queries, until some of the user's own have right answers
RANKED = 100  # tunes in a downloaded ranking


class Playground(Panel):
    """Four pages: tunes, queries, right answers, and any view of a search.

    It can open with the `tunes`, `queries` and `judgments` in files, folders or zips. What the user
    has put together is in `.collection`, `.queries` and `.method`.
    """

    needs_kernel = True
    _chosen: Method | None  # by the user
    _opened: Method | None  # what the view opened with, if it has controls for the method

    def __init__(
        self,
        tunes: Source | None = None,
        queries: Source | None = None,
        judgments: Source | None = None,
    ) -> None:
        self._first, self._wiring, self.message = (tunes, queries, judgments), Wiring(), Message()
        self.tunes, self.takes = Tunes(), Queries()
        self.answers = Answers(self.tunes, self.takes)
        self.view: Any = None
        names = [(f"{name}: {what}", name) for name, what in VIEWS.items()]
        self.views = self._wiring.watch(dropdown("View", names), lambda _: self._open())
        self.methods = self._wiring.watch(dropdown("Method", list(METHODS)), self._use)
        self._keep = button("Keep as a query", self.keep, "Add this hum to your queries")
        self.download, self._stage = Download(self.message), widgets.VBox()
        self._note = widgets.HTML(_dom_classes=["ms-text"])
        top = row(self.views, self.methods, self._keep, self.download)
        search = widgets.VBox([top, self.message, self._note, self._stage])
        boxes = [self.tunes.box, self.takes.box, self.answers.box, search]
        self.pages = widgets.Tab(boxes, titles=PAGES, _dom_classes=["ms-pages"])
        self.pages.observe(lambda _: self._turn(), "selected_index")
        again = button("Start again", self.reset, "Drop all that you have added")
        super().__init__(self.pages, row(again))
        self.reset()

    @property
    def collection(self) -> Collection:
        return self.tunes.collection

    @property
    def queries(self) -> list[Query]:
        """The user's queries that have right answers."""
        return [query for query in self.answers.queries if query.answers]

    @property
    def method(self) -> Method:
        """The method that the user chose last, or else the one that suits the queries."""
        if self._opened and self.view.method != self._opened:
            self._chosen = self._opened = self.view.method
        sung = any(isinstance(take.sung, PitchTrack) for take in self.takes.takes.values())
        return self._chosen or method("hum" if sung or self.views.value == "Recorder" else "local")

    def reset(self) -> None:
        """Go back to how the playground opened."""
        self._chosen = self._opened = None
        self._close()
        self.pages.selected_index = 0
        self.tunes.clear()
        self.takes.clear()
        self.answers.given.clear()
        with self._wiring.quietly():
            self.views.value = "Explorer"
        pages: list[Shelf | Answers] = [self.tunes, self.takes, self.answers]
        for page, source in zip(pages, self._first, strict=True):
            page.message.say("")
            if source is not None:
                page.load(Path(source).expanduser())

    def keep(self) -> None:
        """Add the recorder's latest sound to the queries."""
        with self.message.catching():
            require_tune(self.view.track)
            id = self.takes.add(self.view.track, "hum")
            self.answers.given[id] = dict.fromkeys(self.view.answers, 1)
            self._note.value = f"Kept as <b>{id}</b>. Its right answers are on page 3."

    def _turn(self) -> None:
        self._close()
        if self.pages.selected_index == 2:
            self.answers.show()
        elif self.pages.selected_index == 3:
            self._open()

    def _use(self, name: str) -> None:
        self._close()
        self._chosen = method(name)
        self._open()

    def _close(self) -> None:
        """Put the view away, keeping its method."""
        _ = self.method
        view, self.view, self._opened, self._stage.children = self.view, None, None, ()
        if view:
            _dismantle(view)

    def _open(self) -> None:
        pair = getattr(self.view, "query", None), getattr(self.view, "tune", None)
        self._close()
        name, chosen = self.views.value, self.method
        with self._wiring.quietly():
            self.methods.value = chosen.name
        self.methods.layout.display = None if name in ("Recorder", "Samples") else "none"
        self._keep.layout.display = None if name == "Recorder" else "none"
        self._note.value = "Opening…"
        self.download.offer()
        with self.message.catching():
            self.view = self._made(name, chosen, *pair)
            self._opened = chosen if name in ("Explorer", "Stepper", "Landscape") else None
            self._stage.children = (self.view,)
            tables = {f"{k} (CSV)": partial(_csv, k, v) for k, v in self._tables().items()}
            self.download.offer(**tables, **{k: partial(self._image, k) for k in ("SVG", "PNG")})
        measures = name in ("Explorer", "Contest", "Landscape", "Samples", "Shortlist")
        self._note.value = (measures and not self.queries) * (
            "No query of yours has a right answer yet, so the MRR is that of a simulated singer."
        )

    def _made(self, name: str, chosen: Method, query: Any, tune: Melody | None) -> Panel:
        """A view. `query` and `tune` are those that the last one showed, if any."""
        tunes, own = self.collection, {query.melody.id: query for query in self.answers.queries}
        judged = [query for query in own.values() if query.answers]
        if name in ("Stepper", "Curves"):
            query = getattr(query, "melody", query) or self._opening(own)
            tune = tune or tunes[next(iter(getattr(own.get(query.id), "answers", ())), 0)]
            if name == "Curves":
                return Curves(as_notes(query)[:4], tune[:4], tunes)
            offered = {id: each.melody for id, each in own.items()}
            return Stepper(query, tune, chosen, None, collection=tunes, offered=offered)
        if name in ("Explorer", "Landscape"):
            sung = getattr(query, "melody", query)
            query = own.get(getattr(sung, "id", None) or self.takes.chosen)
            explorer = Explorer(tunes, chosen, query, judged or SIMULATED, offered=own)
            return explorer if name == "Explorer" else _Surveyed(explorer)
        if name == "Recorder":
            return Recorder(tunes, chosen)
        if name == "NGrams":
            return NGrams(tunes, chosen if chosen.name == "tfidf" else "tfidf")
        queries = judged or Singer().queries(tunes, SIMULATED)
        if name == "Contest":
            return Contest(tunes, queries, [chosen, *METHODS])
        if name == "Shortlist":
            return Shortlist(tunes, queries)
        return Samples(evaluate(Index(tunes, chosen), queries))

    def _opening(self, own: dict[str, Query]) -> Sung:
        return own[self.takes.chosen].melody if own else self.collection[0][:10]

    def _tables(self) -> dict[str, Callable[[], Table]]:
        """The tables that the view can give."""
        view = self.view
        if isinstance(view, Explorer):
            return {
                "Ranking": lambda: as_table(view.hits(RANKED)),
                "Results": lambda: as_table(view.evaluation),
            }
        if isinstance(view, Recorder):
            return {"Ranking": lambda: as_table(view.index.search(view.track, RANKED))}
        if isinstance(view, Landscape):
            return {"Results": lambda: as_table(view.results)}
        return {"Results": lambda: view.results} if isinstance(view, Contest) else {}

    def _image(self, format: str) -> tuple[str, bytes]:
        name = f"{self.views.value}.{format}".lower()
        return name, self.view.picture().image(format.lower())

    def picture(self) -> Picture:
        if self.view:
            return self.view.picture()
        picture = Picture(9, 3)
        listing, roll = picture.subplots(2, height_ratios=[3, 2])
        rows = [[title[:40], origin[:50]] for _, title, origin in self.collection[:6].labels]
        draw_text(listing, Table(["title", "origin"], rows, "   ".join(PAGES) + "\n"))
        draw_roll(roll, self.tunes.browser.tune)
        return picture

    def __repr__(self) -> str:
        return f"<Playground: {len(self.collection):,} tunes, {len(self.takes.takes):,} queries>"


class _Surveyed(Landscape):
    """A landscape above the explorer that it loads its settings into."""

    def __init__(self, explorer: Explorer) -> None:
        self._results = Sweep()
        super().__init__(explorer)
        self.children += (explorer,)

    @property
    def method(self) -> Method:
        return self.explorer.method


def _csv(name: str, table: Callable[[], Table]) -> tuple[str, bytes]:
    return f"{name.lower()}.csv", table().csv().encode("utf-8-sig")


def _dismantle(widget: widgets.Widget) -> None:
    """Stop a view's work, and free what it holds here and in the browser."""
    for part in vars(widget).values():
        if isinstance(part, Worker):
            part.stop()
    children: Iterable[widgets.Widget] = getattr(widget, "children", ())
    widget.close()
    for child in children:
        _dismantle(child)
