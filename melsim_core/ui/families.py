"""Tune families as a round tree, whose leaves play."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import partial
from itertools import groupby
from string import ascii_uppercase
from threading import Event
from typing import Any

import numpy as np
import traitlets
from matplotlib.collections import LineCollection
from scipy.cluster.hierarchy import leaves_list

from melsim_core.collection import as_collection
from melsim_core.errors import InputError
from melsim_core.io.load import load_collection
from melsim_core.melody import Melody
from melsim_core.search.families import Retrieval, as_families, family_tree, namesakes
from melsim_core.search.index import Index, leaders
from melsim_core.search.method import Method
from melsim_core.search.method import method as named
from melsim_core.ui.base import Panel, View, button, row, script, stylesheet
from melsim_core.ui.controls import MethodControls
from melsim_core.ui.plots import Picture, draw_text, heading
from melsim_core.ui.results import RankingView, list_row
from melsim_core.ui.worker import Worker

MOST_LEAVES, LISTED = 600, 10
HUES = (
    "#e69f00",
    "#56b4e9",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#2b8fd6",
    "#c9bd1f",
    "#9a7bdc",
    "#8a8f98",
)


def laid_out(joins: np.ndarray) -> tuple[list[int], list[list[float]]]:
    """The leaves in order, and each branch as the place and radius of a node, then of its parent.

    A place counts leaves round the rim, where the radius is 1. The root is near the centre.
    """
    order = leaves_list(joins)
    places = np.argsort(order).astype(float).tolist()
    radii = [1.0] * len(order) + (0.97 - 0.9 * joins[:, 2] / (joins[-1, 2] or 1)).tolist()
    branches = []
    for children in joins[:, :2].astype(int).tolist():
        places.append(sum(places[k] for k in children) / 2)
        branches += [[places[k], radii[k], places[-1], radii[len(places) - 1]] for k in children]
    return order.tolist(), np.round(branches, 3).tolist()


class TreeView(View):
    """`tunes` stay as they are, and `data` arranges them. Sends "choose" with a position."""

    _esm = script("sound", "roll", "tree")
    _css = stylesheet("tree")
    tunes = traitlets.List[Any]().tag(sync=True)
    chosen = traitlets.Int(0).tag(sync=True)
    busy = traitlets.Bool(False).tag(sync=True)


class FamilyTree(Panel):
    """The tree that a method's scores suggest, beside the nearest tunes to the one chosen.

    `families` has a label for each tune, by default its title. The tree is built without them.
    The default collection is the Essen tunes whose title nine or ten of them share.
    """

    def __init__(
        self,
        collection: Iterable[Melody] | None = None,
        method: Method | str = "family",
        families: Iterable[Hashable] | None = None,
    ) -> None:
        given = namesakes(load_collection("essen"), 9, 10) if collection is None else collection
        self.collection = tunes = as_collection(given)
        if not 2 <= len(tunes) <= MOST_LEAVES:
            raise InputError(
                f"A tree has room for 2 to {MOST_LEAVES} tunes, not {len(tunes):,}. "
                "Give a part, such as collection[:100]."
            )
        self.families, self._first = as_families(tunes, families), named(method)
        shared = [family for family, size in Counter(self.families).most_common() if size > 1]
        self._badges = {
            family: (ascii_uppercase[k % 26] + str(k // 26 or ""), HUES[k % len(HUES)])
            for k, family in enumerate(shared)
        }
        self.tree = TreeView(tunes=[self._leaf(k) for k in range(len(tunes))])
        self.ranking, self.index = RankingView(), Index(tunes, self._first)
        for view in self.tree, self.ranking:
            view.on("choose", self.choose)
        self.controls = MethodControls(self._first, self._start)
        self._worker = Worker(self.controls.message)
        self._grow(self.index, Event())
        self.choose(0)
        middle = row(self.tree, self.ranking, style="ms-families")
        last = row(button("Reset", self.reset))
        super().__init__(self.controls.basic, self.controls.message, middle, last)

    def choose(self, position: int) -> None:
        """List the nearest tunes to the one at this place in the collection."""
        self.tree.chosen, scores = position, self.index.scores(self.collection[position])
        scores[position] = -np.inf
        order = [k for k in leaders(scores, LISTED + 1) if k != position][:LISTED]

        def marks(k: int) -> dict[str, Any]:
            right = self.families[k] == self.families[position]
            return {"title": self.tree.tunes[k]["name"], "right": right}

        with self.ranking.hold_sync():
            self.ranking.show(self.collection, scores, [], -1, LISTED, marks, lambda *_: order)
            title = f"Nearest to {self.collection.ids[position]}"
            self.ranking.data = self.ranking.data | {"heading": title}

    def reset(self) -> None:
        self.controls.show(self._first)
        self.tree.chosen = 0
        self._start(self._first)

    def _leaf(self, k: int) -> dict[str, Any]:
        letter, colour = self._badges.get(self.families[k], ("", HUES[-1]))
        leaf = list_row(self.collection, k)
        name = " · ".join(filter(None, [letter, leaf["title"]]))
        return leaf | {
            "id": self.collection.ids[k],
            "name": name,
            "letter": letter,
            "colour": colour,
        }

    def _start(self, method: Method) -> None:
        """The list answers at once, and the tree follows."""
        self._worker.stop()
        self.index, self.tree.busy = Index(self.collection, method), True
        self.choose(self.tree.chosen)
        self._worker.start(partial(self._grow, self.index))

    def _grow(self, index: Index, cancel: Event) -> None:
        rows = [index.scores(tune) for tune in self.collection if not cancel.is_set()]
        if cancel.is_set():
            return
        order, branches = laid_out(family_tree(np.array(rows)))
        caption = f"{len(order)} tunes, no two of one family"
        if self._badges:
            result = Retrieval.of(enumerate(rows), self.families)
            caption = f"MAP {result.map:.3f}, nearest neighbour {result.nearest:.3f}"
        drawn = {"order": order, "branches": branches, "letters": self._letters(order)}
        with self.tree.hold_sync():
            self.tree.data, self.tree.busy = drawn | {"caption": caption}, cancel.is_set()

    def _letters(self, order: list[int]) -> list[tuple[float, str]]:
        """A letter for each leaf or, in a crowded tree, for each run of relatives that has room."""
        letters, room = [self.tree.tunes[k]["letter"] for k in order], len(order) / 110
        runs = [list(run) for _, run in groupby(range(len(order)), letters.__getitem__)]
        spans = runs if room > 1 else [[place] for place in range(len(order))]
        return [((s[0] + s[-1]) / 2, letters[s[0]]) for s in spans if len(s) >= room]

    def picture(self) -> Picture:
        self._worker.wait(self.patience)
        picture, data = Picture(9, 4.8), self.tree.data
        tree, listing = picture.subplots(1, 2, width_ratios=[5, 4])

        def at(place: Any, radius: Any) -> np.ndarray:
            angle = 2 * np.pi * np.asarray(place) / len(data["order"])
            return np.array([radius * np.sin(angle), radius * np.cos(angle)]).T

        lines = [[at(a, r), *at(np.linspace(a, b, 24), s)] for a, r, b, s in data["branches"]]
        tree.add_collection(LineCollection(lines, colors="grey", linewidths=0.8))
        colours = [self.tree.tunes[k]["colour"] for k in data["order"]]
        tree.scatter(*at(range(len(colours)), 1).T, min(30, 3000 / len(colours)), colours, zorder=2)
        for place, letter in data["letters"]:
            tree.text(*at(place, 1.09), letter, ha="center", va="center", fontsize=8)
        tree.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), aspect=1)
        tree.axis("off")
        heading(tree, data["caption"])
        draw_text(listing, f"{self.tree.tunes[self.tree.chosen]['name']}\n\n{self.ranking.table()}")
        return picture

    def __repr__(self) -> str:
        caption, method = self.tree.data["caption"], self.index.method.description
        return f"<Tree of {len(self.collection)} tunes by {method}: {caption}>"
