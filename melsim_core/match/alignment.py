"""An alignment matrix, read backwards."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from melsim_core.match.paths import Cell, Paths, Step
from melsim_core.match.recurrence import GLOBAL, HYBRID, LOCAL, SUBSTRING
from melsim_core.match.scoring import Scoring
from melsim_core.melody import tidy


@dataclass(frozen=True, eq=False, repr=False)
class Alignment(Paths):
    """The scores, or costs, of aligning a query (down) with a tune (along)."""

    query: np.ndarray  # symbols
    tune: np.ndarray
    pairs: np.ndarray
    H: np.ndarray
    scoring: Scoring
    mode: int
    costs: bool

    def shown(self, cells: Any) -> Any:
        return self.scoring.decimal(-cells if self.costs else cells)

    @cached_property
    def ends(self) -> list[Cell]:
        top, left = answer_region(self.mode, *self.pairs.shape)
        allowed = self.H[top:, left:]
        if self.mode == LOCAL and not allowed.any():
            return [(0, 0)]  # nothing matches, and every cell is the same empty alignment
        return [(top + i, left + j) for i, j in np.argwhere(allowed == allowed.max()).tolist()]

    @property
    def score(self) -> float:
        return tidy(self.scoring.decimal(self.H.item(self.ends[0])))

    @property
    def answer(self) -> str:
        where = {
            GLOBAL: "the last cell",
            SUBSTRING: "the best of the last row",
            LOCAL: "the best cell",
            HYBRID: "the best cell",
        }
        value = self.shown(self.H.item(self.ends[0]))
        return f"{'Cost' if self.costs else 'Score'} {value:g}: {where[self.mode]}"

    def ways(self, i: int, j: int) -> list[Step]:
        here, gaps, value = (i, j), self.scoring.gaps, self.H.item(i, j)
        start = Step("start", here, here, 0, 0, value == 0)
        if (i == 0 and (j == 0 or self.mode in (SUBSTRING, LOCAL))) or (
            j == 0 and self.mode == LOCAL
        ):
            return [start]
        ways = []
        if i and j:
            same = self.query[i - 1].tolist() == self.tune[j - 1].tolist()
            gain = self.pairs.item(i - 1, j - 1)
            ways.append(("match" if same else "substitution", (i - 1, j - 1), gain))
        for length, gain in self._gaps(self.H[:i, j], gaps.insertions[:i]):
            ways.append(("insertion", (i - length, j), gain))
        for length, gain in self._gaps(self.H[i, :j], gaps.deletions[:j]):
            ways.append(("deletion", (i, j - length), gain))
        steps = [start] if self.mode == LOCAL else []
        for kind, source, gain in ways:
            total = self.H.item(source) + gain
            shown = tidy(self.shown(gain)), tidy(self.shown(total))
            steps.append(Step(kind, source, here, *shown, total == value))
        return steps

    def _gaps(self, before: np.ndarray, skips: np.ndarray) -> list[tuple[int, int]]:
        """The length and score of each best gap that ends just after the cells `before`."""
        opening = int(self.scoring.gaps.opening)
        if not opening or not len(before):
            return [(1, skips.item(-1))] if len(before) else []
        gains = opening + skips[::-1].cumsum()
        totals = before[::-1] + gains
        return [(k + 1, gains.item(k)) for k in np.flatnonzero(totals == totals.max()).tolist()]


def answer_region(mode: int, m: int, n: int) -> Cell:
    """The top left corner of the cells in which a path may end."""
    return {GLOBAL: (m, n), SUBSTRING: (m, 0), LOCAL: (0, 0), HYBRID: (min(m, 1), min(n, 1))}[mode]
