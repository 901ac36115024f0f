"""Finding tunes by title or origin."""

from collections.abc import Callable, Iterable, Sequence

import ipywidgets as widgets

from melsim_core.collection import Collection, as_collection
from melsim_core.errors import InputError
from melsim_core.io.load import load_collection
from melsim_core.melody import Melody
from melsim_core.table import Table
from melsim_core.ui.base import Panel, button, row
from melsim_core.ui.player import RollsView
from melsim_core.ui.plots import Picture, draw_roll, draw_text
from melsim_core.ui.results import RankingView, list_row

PAGE = 8


class Browser(Panel):
    """Look through a collection (by default, all that the kit has). The chosen one is `.tune`."""

    def __init__(self, collection: Iterable[Melody] | None = None, text: str = "") -> None:
        self.collection = (
            load_collection("all") if collection is None else as_collection(collection)
        )
        if not self.collection:
            raise InputError("The collection is empty. Give it at least one melody.")
        self._first = text
        self._order: Sequence[int] = range(len(self.collection))
        self.right: set[str] = set()  # the ids to tick
        self.on_choose: Callable[[Melody], object] = lambda tune: None
        self.text = widgets.Text(text, description="Find", placeholder="words in a title or origin")
        self.text.observe(lambda _: self._find(), "value")
        self.list, self.rolls = RankingView(), RollsView()
        self.list.on("choose", self.choose)
        self._turns = [
            button("‹ Previous", lambda: self._turn(-1)),
            button("Next ›", lambda: self._turn(1)),
        ]
        controls = row(self.text, *self._turns, button("Reset", self.reset), style="ms-field")
        super().__init__(controls, self.list, self.rolls)
        self._found, self._start = [0], 0
        self.choose(0)
        self._find()

    def reset(self) -> None:
        self.text.value = self._first
        self._find()

    def show(
        self, collection: Collection, position: int | None = None, order: Sequence[int] = ()
    ) -> None:
        """List another collection, in its own or this `order`, open at a place or the first."""
        self.collection, self._order = collection, order or range(len(collection))
        self._chosen = chosen = self._order[0] if position is None else position
        self.text.value, self._found = "", list(self._order)
        self._start = self._found.index(chosen) // PAGE * PAGE
        self.choose(chosen)

    def mark(self, ids: Iterable[str]) -> None:
        """Tick these tunes, and no others."""
        self.right = set(ids)
        self.choose(self._chosen)

    def choose(self, position: int) -> None:
        """Show the tune at this place in the collection."""
        self._chosen, self.tune = position, self.collection[position]
        self.rolls.show([self.tune.replace(title=f"{self.tune.title}  ({self.tune.id})")], ["tune"])
        self._turn(0)
        self.on_choose(self.tune)

    def _find(self) -> None:
        fits = set(self.collection.matching(self.text.value))
        self._found, self._start = [k for k in self._order if k in fits], 0
        self.choose(self._found[0] if self._found else self._chosen)

    def _turn(self, pages: int) -> None:
        count, ids = len(self._found), self.collection.ids
        if 0 <= self._start + pages * PAGE < count:
            self._start += pages * PAGE
        shown = self._found[self._start : self._start + PAGE]
        self._turns[0].disabled, self._turns[1].disabled = (
            not self._start,
            self._start + PAGE >= count,
        )
        heading = f"{self._start + 1:,} to {self._start + len(shown):,} of {count:,} tunes"
        self.list.data = {
            "heading": heading if count else "No title or origin has all of those words.",
            "rows": [list_row(self.collection, k) | {"right": ids[k] in self.right} for k in shown],
            "chosen": self._chosen,
            "origins": True,
        }

    def picture(self) -> Picture:
        picture = Picture(9, 3.4)
        listing, roll = picture.subplots(2, height_ratios=[2, 1])
        rows = [[r["title"][:40], r["origin"][:50]] for r in self.list.data["rows"]]
        draw_text(listing, Table(["title", "origin"], rows, self.list.data["heading"]))
        draw_roll(roll, self.tune)
        return picture

    def __repr__(self) -> str:
        return f"<Browser: {self.list.data['heading']}>"
