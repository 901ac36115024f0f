"""Widgets for lessons 02 and 03: what recursion repeats, and what the borders decide."""

import ipywidgets as widgets
import numpy as np

from melsim_core.melody import Melody
from melsim_core.search.method import method
from melsim_core.ui.base import Panel
from melsim_core.ui.cells import Cell, TableView
from melsim_core.ui.controls import Sliders
from melsim_core.ui.plots import Picture
from melsim_core.ui.stepper import Stepper


def recursive_calls(m: int, n: int, remember: bool = False) -> np.ndarray:
    """How often the recursion for lengths m and n works out the distance for each i and j.

    >>> recursive_calls(2, 2)
    array([[3, 4, 1],
           [4, 3, 1],
           [1, 1, 1]])
    """
    calls = np.zeros((m + 1, n + 1), np.int64)
    calls[m, n] = 1
    for i in range(m, 0, -1):
        for j in range(n, 0, -1):
            for smaller in (i - 1, j - 1), (i - 1, j), (i, j - 1):
                calls[smaller] += calls[i, j]
    return calls.clip(max=1) if remember else calls


class Recursion(Panel):
    """Count how often the recursion solves each smaller problem."""

    def __init__(self) -> None:
        self.table = TableView()
        self.sliders = Sliders(
            self._count,
            m=("Query notes", 5, 1, 10, 1, "the query's length"),
            n=("Tune notes", 6, 1, 10, 1, "the tune's length"),
            remember=widgets.Checkbox(description="Remember answers", indent=False),
        )
        super().__init__(self.sliders.box, self.table)
        self.sliders.reset()

    def _count(self, m: int, n: int, remember: bool) -> None:
        calls = recursive_calls(m, n, remember)
        shades = np.log(calls) / np.log(max(calls.max(), 50))
        rows: list[list[Cell | str]] = [["", *(f"j = {j}" for j in range(n + 1))]]
        for i in range(m + 1):
            cells = (Cell(f"{calls[i, j]:,}", "query", shades[i, j]) for j in range(n + 1))
            rows.append([f"i = {i}", *cells])
        self.table.show(
            rows, f"{calls.size} different problems, solved {calls.sum():,} times in all"
        )

    def picture(self) -> Picture:
        picture = Picture(6, 2.4)
        self.table.draw(picture.subplots())
        return picture

    def __repr__(self) -> str:
        return f"<Recursion: {self.table.data['caption']}>"


class Borders(Stepper):
    """One query, one tune and one set of scores, under each of the three kinds of border."""

    RULES = {
        "global": "Both borders <b>charge</b> for skipping. The answer is the <b>last cell</b>.",
        "substring": "The top row is <b>free</b>. The answer is the best of the <b>last row</b>.",
        "local": "Both borders are <b>free</b>, and no cell goes <b>below 0</b>. The answer is "
        "the <b>best cell</b>.",
    }

    def __init__(self, query: Melody | str, tune: Melody | str) -> None:
        self.choice = widgets.ToggleButtons(options=list(self.RULES))
        self.rule = widgets.HTML(self.RULES["global"], _dom_classes=["ms-text"])
        super().__init__(query, tune, method("global", features="pitch"), at=None, controls=[])
        self.choice.observe(lambda change: self._switch(change["new"]), "value")
        line = widgets.HBox([self.choice, self.rule], _dom_classes=["ms-row"])
        self.children = (*(field.box for field in self.fields.values()), line, self.view)
        self.detail.staves = ()  # none shows here

    def reset(self) -> None:
        self.choice.value = "global"
        super().reset()

    def _switch(self, name: str) -> None:
        self.rule.value = self.RULES[name]
        self.show(method=method(name, features="pitch", match=1))
