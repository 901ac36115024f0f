"""A time-warping matrix, read backwards."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from melsim_core.match.paths import Cell, Paths, Step
from melsim_core.match.warping import Rules, arrive, distance
from melsim_core.melody import tidy

CLOSE = 0.5  # a pair no farther apart than this is shown as a match


@dataclass(frozen=True, eq=False, repr=False)
class Warp(Paths):
    """The costs of warping a query (down) onto a tune (along): ∞ where no path goes."""

    query: np.ndarray  # as whole numbers
    tune: np.ndarray
    H: np.ndarray
    rules: Rules
    unit: float  # how many of those make 1
    shift: float = 0  # semitones from the tune up to the query, in the best key
    costs, warps = True, True

    def __post_init__(self) -> None:
        self.H[0, : -1 if self.rules.anywhere else 1] = 0  # where paths come from

    def shown(self, cells: np.ndarray) -> np.ndarray:
        return np.where(cells < self.rules.never, cells / self.unit, math.inf)

    @cached_property
    def ends(self) -> list[Cell]:
        m, n = len(self.query), len(self.tune)
        first = 1 if self.rules.anywhere else n
        row = self.H[m, first:]
        if not m or not n or row.min() >= self.rules.never:
            return []
        return [(m, first + j) for j in np.flatnonzero(row == row.min()).tolist()]

    @property
    def cost(self) -> float:
        return tidy(self.H.item(self.ends[0]) / self.unit) if self.ends else math.inf

    @property
    def score(self) -> float:
        return -self.cost

    @property
    def answer(self) -> str:
        m, n = len(self.query), len(self.tune)
        if self.ends:
            where = "the best of the last row" if self.rules.anywhere else "the last cell"
            return f"Cost {self.cost:g}: {where}"
        if not m or not n:
            return "No legal path: one side has nothing to pair"
        if abs(m - n) > self.rules.band:
            return f"No legal path: lengths of {m} and {n} differ by more than the band"
        return f"No legal path: these steps cannot stretch {m} elements over {n}"

    def ways(self, i: int, j: int) -> list[Step]:
        value = self.H.item(i, j)
        if value >= self.rules.never:
            return []
        if i == 0:
            return [Step("start", (i, j), (i, j), 0, 0, True)]
        steps = []
        for down, along, gain in self.gains(i, j):
            source = i - down, j - along
            if (before := self.H.item(source)) < self.rules.never:
                pair = "match" if self.apart(i, j) <= CLOSE else "substitution"
                kind = "insertion" if down > along else "deletion" if along > down else pair
                shown = (tidy(amount / self.unit) for amount in (gain, before + gain))
                steps.append(
                    Step(kind, source, (i, j), next(shown), next(shown), before + gain == value)
                )
        return steps

    def gains(self, i: int, j: int) -> list[tuple[int, int, int]]:
        """Each move that stays inside the matrix, with what it adds. A path starts diagonally."""
        a, b, cap = self.query.item(i - 1), self.tune.item(j - 1), int(self.rules.cap)
        here, above = (
            distance.py_func(x, b, cap) for x in (a, self.query.item(i - 2 if i > 1 else 0))
        )
        moves = [move for move in self.rules.moves if i > move.down and j > move.along]
        first = [(1, 1, here)] * (i == 1)
        return first + [(*move[:2], int(arrive.py_func(0, move, here, above))) for move in moves]

    def apart(self, i: int, j: int) -> float:
        return abs(self.query.item(i - 1) - self.tune.item(j - 1)) / self.unit

    def crossed(self, step: Step) -> list[Cell]:
        """The pairs that a step pays for: one for each query element."""
        i, j = step.cell
        return [(k, j) for k in range(min(step.source[0] + 1, i), i + 1)]
