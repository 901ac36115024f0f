"""Lesson 13's styles: a Markov chain for each group of tunes, which guesses and composes."""

from functools import lru_cache
from threading import Event
from typing import Any

import ipywidgets as widgets

from melsim_core.errors import InputError
from melsim_core.io.load import load_collection
from melsim_core.search.styles import Confusion, Groups, Styles, as_groups, regions
from melsim_core.ui.base import Message, Panel, button, row
from melsim_core.ui.cells import Cell, TableView
from melsim_core.ui.controls import Sliders, dropdown
from melsim_core.ui.player import RollsView
from melsim_core.ui.plots import Picture, draw_roll
from melsim_core.ui.worker import Worker

NOTES = 24  # of a tune that is made up


class Composer(Panel):
    """Chains learned from `groups` make up tunes, and guess the groups of `held_out` tunes.

    Both map names to tunes, and are by default Essen's regions. The results are in `.styles`,
    `.confusion` and `.tune`.
    """

    def __init__(self, groups: Groups | None = None, held_out: Groups | None = None) -> None:
        if groups is None and held_out is None:
            groups, held_out = regions(load_collection("essen"))
        if groups is None or held_out is None:
            raise InputError("Give groups of tunes to learn from, and held_out ones to guess.")
        self._groups, self._held_out = as_groups(groups), as_groups(held_out)
        self._learned, self._take = lru_cache(maxsize=6)(self._learn), 0
        self._learned(1)  # so that a bad group is an error here and now
        self.table, self.rolls, self.message = TableView(), RollsView(), Message()
        self._worker = Worker(self.message)
        self.sliders = Sliders(
            self._start,
            resettable=False,
            style=dropdown("Style", [(str(name), name) for name in groups]),
            order=("Order", 1, 0, 4, 1, "how many elements the chain remembers"),
            white_keys=widgets.Checkbox(True, description="White keys only", indent=False),
        )
        buttons = row(button("Another tune", self._again), button("Reset", self.reset))
        self.sliders.box.children += (buttons,)
        super().__init__(self.sliders.box, self.message, self.rolls, self.table)
        self.reset()

    def reset(self) -> None:
        self._take = 0
        self.sliders.reset()
        self._worker.wait()

    def _again(self) -> None:
        self._take += 1
        self.sliders.send()

    def _learn(self, order: int) -> tuple[Styles, Confusion]:
        styles = Styles(self._groups, order=order)
        return styles, styles.confusion(self._held_out)

    def _start(self, style: Any, order: int, white_keys: bool) -> None:
        def job(cancel: Event) -> None:
            self.styles, self.confusion = self._learned(order)
            self.tune = self.styles.sample(style, NOTES, self._take, white_keys)
            self.message.say("")
            self.rolls.show([self.tune], ["tune"])
            self.table.show(_shaded(self.confusion), self.confusion.table().title)

        if self.table.data and order != self.styles.method.order:
            self.table.data = self.table.data | {"caption": f"Learning chains of order {order}…"}
        self._worker.start(job)

    def picture(self) -> Picture:
        self._worker.wait()
        picture = Picture(9, 3.8)
        roll, table = picture.subplots(2, height_ratios=[2, 3])
        draw_roll(roll, self.tune)
        self.table.draw(table)
        return picture

    def __repr__(self) -> str:
        return repr(self.confusion)


def _shaded(confusion: Confusion) -> list[list[Cell | str]]:
    """Each count is tinted by its share of its row."""
    table = confusion.table()
    rows: list[list[Cell | str]] = [[*table.header]]
    for k, (name, *counts, right) in enumerate(table.rows):
        roles = ("match" if guess == k else "substitution" for guess in range(len(counts)))
        cells = (
            Cell(str(n), r, n / (sum(counts) or 1)) for n, r in zip(counts, roles, strict=True)
        )
        rows.append([name, *cells, right])
    return rows
